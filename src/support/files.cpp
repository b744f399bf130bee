#include "support/files.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <random>
#include <system_error>

#include "support/error.h"
#include "support/text.h"

namespace vkbench {
namespace fs = std::filesystem;
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail(std::string_view verb, const fs::path& path, const std::error_code& cause) {
  throw UsageError(fmt::format("cannot {} \"{}\": {}", verb, path.string(), cause.message()));
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : canonical;
}

}  // namespace

std::string read_file(const fs::path& path, std::uint64_t limit) {
  const auto require_at_most_limit = [&](std::uint64_t size) {
    if (size > limit) {
      throw UsageError(
          fmt::format("\"{}\" is larger than the limit of {}", path.string(), bytes_text(limit)));
    }
  };
  std::error_code no_size;  // as of a pipe
  if (const std::uint64_t size = fs::file_size(path, no_size); !no_size) {
    require_at_most_limit(size);
  }
  std::ifstream stream(path, std::ios::binary);
  std::string bytes;
  std::array<char, 65536> block{};
  while (stream.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block.data(), stream.gcount());
    require_at_most_limit(bytes.size());
  }
  if (!stream.eof()) {
    fail("read", path, last_error());
  }
  return bytes;
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent) || resolved(a) == resolved(b);
}

bool is_stream(const fs::path& path) {
  std::error_code absent;
  return fs::is_other(path, absent);
}

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)), target_(resolved(path_)) {
  if (is_stream(path_)) {
    stream_.open(path_, std::ios::binary);
    check();
    return;
  }
  std::error_code absent;
  if (fs::exists(target_, absent)) {
    // Renaming would replace a read-only file, which its owner meant to keep. This refuses folders too.
    if (!std::ofstream(target_, std::ios::app)) {
      fail("write", path_, last_error());
    }
  } else if (!target_.has_filename()) {
    fail("write", path_, std::make_error_code(std::errc::no_such_file_or_directory));
  }
  temporary_ = target_.parent_path() / fmt::format(".vkbench-{:08x}.tmp", std::random_device{}());
  stream_.open(temporary_, std::ios::binary);
  check();
  if (const fs::file_status earlier = fs::status(target_, absent); fs::exists(earlier)) {
    fs::permissions(temporary_, earlier.permissions(), absent);
  }
}

AtomicFile::~AtomicFile() {
  stream_.close();
  std::error_code already_renamed;
  fs::remove(temporary_, already_renamed);
}

void AtomicFile::write(std::string_view bytes) {
  stream_.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  check();
}

void AtomicFile::commit() {
  stream_.close();
  check();
  if (!temporary_.empty()) {
    std::error_code error;
    fs::rename(temporary_, target_, error);
    if (error) {
      fail("write", path_, error);
    }
  }
}

void AtomicFile::check() const {
  if (!stream_) {
    fail("write", path_, last_error());
  }
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

void prepare_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    fail("create the folder", folder, error);
  }
  check_writable(folder / "a file");
}

void check_writable(const fs::path& path) {
  // Opening and closing a pipe would end its reader's input.
  if (!is_stream(path)) {
    const AtomicFile abandoned(path);
  }
}

}  // namespace vkbench
