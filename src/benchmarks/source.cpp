#include "benchmarks/source.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>

#include "benchmarks/benchmark.h"
#include "support/error.h"
#include "support/text.h"

namespace vkbench::benchmarks {

void read_file_part(const std::filesystem::path& path, std::uint64_t offset, std::span<std::byte> bytes) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset));
  if (!file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw UsageError(fmt::format("cannot read \"{}\": {}", path.string(),
                                 file.eof() ? "it has shrunk" : std::generic_category().message(errno)));
  }
}

std::uint64_t input_bytes(const std::filesystem::path& path) {
  constexpr std::uint64_t kLargestFile = std::uint64_t{64} << 30U;
  std::error_code error;
  const std::uint64_t bytes = std::filesystem::file_size(path, error);
  if (error) {
    throw UsageError(
        fmt::format("cannot read \"{}\": {}", path.string(),
                    error == std::errc::not_supported ? "it is not a regular file" : error.message()));
  }
  if (bytes > kLargestFile) {
    throw UsageError(
        fmt::format("\"{}\" is larger than the limit of {}", path.string(), bytes_text(kLargestFile)));
  }
  return bytes;
}

std::uint64_t hash_words(std::uint64_t first, std::span<const std::uint32_t> words) {
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    hash += random_bits(words[i], first + i);
  }
  return hash;
}

std::uint64_t hash_file(const std::filesystem::path& path) {
  const std::uint64_t bytes = input_bytes(path);
  std::array<std::uint32_t, 1> rest{};
  read_file_part(path, bytes / 4 * 4, std::as_writable_bytes(std::span(rest)).first(bytes % 4));
  std::uint64_t hash = bytes % 4 > 0 ? hash_words(bytes, rest) : 0;
  reader(from_file<std::uint32_t>(path), bytes / 4)(
      [&](std::uint64_t first, std::span<const std::uint32_t> words) { hash += hash_words(first, words); });
  return hash;
}

InputFile inspect_input(const std::filesystem::path& path, const std::string& type) {
  const std::uint64_t bytes = input_bytes(path);
  if (bytes == 0 || bytes % element_bytes(type) != 0) {
    throw UsageError(
        fmt::format("\"{}\" has {} bytes; --input takes one or more raw {} values of {} bytes each",
                    path.string(), bytes, type, element_bytes(type)));
  }
  return {bytes / element_bytes(type), fmt::format("{:016x}", hash_file(path))};
}

}  // namespace vkbench::benchmarks
