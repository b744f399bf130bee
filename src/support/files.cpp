#include "support/files.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>
#include <system_error>
#include <utility>
#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "support/error.h"
#include "support/text.h"

namespace vkbench {
namespace fs = std::filesystem;
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail(std::string_view verb, const fs::path& path, const std::error_code& cause) {
  throw UsageError(fmt::format("cannot {} \"{}\": {}", verb, path.string(), cause.message()));
}

/// Whether `entry`, whose folder is canonical, stands for a process's descriptor. It looks like a link to
/// the file that is open there.
bool is_descriptor(const fs::path& entry) {
  const fs::path folder = entry.parent_path();
  return folder == "/dev/fd" || (folder.filename() == "fd" && folder.string().starts_with("/proc/"));
}

std::FILE* open_stream(const fs::path& target) {
#ifndef _WIN32
  // A copy of our own descriptor shares its position with standard output, and it works for a socket too.
  std::error_code absent;
  const bool own = !target.string().starts_with("/proc/") ||
                   target.string().starts_with(fs::canonical("/proc/self", absent).string() + "/");
  if (is_descriptor(target) && own && fs::exists(target, absent)) {
    return fdopen(dup(std::stoi(target.filename().string())), "wb");
  }
#endif
  return std::fopen(target.string().c_str(), "ab");
}

}  // namespace

/// Lets an ostream write to a C file, which unlike a filebuf can be made from a descriptor.
class AtomicFile::Buffer final : public std::streambuf {
 public:
  explicit Buffer(std::FILE* file) : file_(file) { note(file != nullptr); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() override { close(); }

  void close() { note(file_ == nullptr || std::fclose(std::exchange(file_, nullptr)) == 0); }

  /// The first that has occurred.
  std::error_code failure() const { return failure_; }

 protected:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    note(count == 0 || std::fwrite(bytes, count, 1, file_) == 1);
    return failure_ ? 0 : count;
  }

  int_type overflow(int_type byte) override {
    note(std::fputc(byte, file_) != EOF);
    return failure_ ? traits_type::eof() : byte;
  }

 private:
  void note(bool succeeded) { failure_ = succeeded || failure_ ? failure_ : last_error(); }

  std::FILE* file_;
  std::error_code failure_;
};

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

fs::path link_target(const fs::path& path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  for (int links = 0; links < kMostLinks; ++links) {
    const fs::path folder = fs::weakly_canonical(target.parent_path(), error);
    target = error ? target : folder / target.filename();
    if (is_descriptor(target) || !fs::is_symlink(target, error)) {
      break;
    }
    target = folder / fs::read_symlink(target, error);
  }
  return target;
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent) || link_target(a) == link_target(b);
}

std::string file_identity(const fs::path& path) {
#ifndef _WIN32
  if (struct stat status{}; stat(path.c_str(), &status) == 0) {
    return fmt::format("{}:{}", status.st_dev, status.st_ino);
  }
#endif
  return link_target(path).string();
}

bool is_stream(const fs::path& path) {
  std::error_code absent;
  return fs::is_other(path, absent) || is_descriptor(link_target(path));
}

bool is_shared_stream(const fs::path& path) {
  std::error_code absent;
  return fs::is_character_file(path, absent) || is_descriptor(link_target(path));
}

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)), target_(link_target(path_)) {
  std::error_code absent;
  const fs::file_status earlier = fs::symlink_status(target_, absent);
  if (!is_stream(path_)) {
    // Renaming would replace a read-only file, which its owner meant to keep. This also refuses folders, and
    // links that go round in a circle.
    if (fs::exists(earlier) && !std::ofstream(target_, std::ios::app)) {
      fail("write", path_, last_error());
    }
    if (!target_.has_filename()) {
      fail("write", path_, std::make_error_code(std::errc::no_such_file_or_directory));
    }
    temporary_ = target_.parent_path() / fmt::format(".vkbench-{:08x}.tmp", std::random_device{}());
  }
  buffer_ = std::make_unique<Buffer>(temporary_.empty() ? open_stream(target_)
                                                        : std::fopen(temporary_.string().c_str(), "wb"));
  check();
  stream_.rdbuf(buffer_.get());
  if (!temporary_.empty() && fs::exists(earlier)) {
    fs::permissions(temporary_, earlier.permissions(), absent);
  }
}

AtomicFile::~AtomicFile() {
  buffer_->close();
  std::error_code already_renamed;
  fs::remove(temporary_, already_renamed);
}

void AtomicFile::write(std::string_view bytes) {
  stream_.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  check();
}

void AtomicFile::commit() {
  buffer_->close();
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
  if (buffer_->failure()) {
    fail("write", path_, buffer_->failure());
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
  if (!is_stream(path) || is_descriptor(link_target(path))) {
    const AtomicFile abandoned(path);
  }
}

}  // namespace vkbench
