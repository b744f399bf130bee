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

InputFile inspect_input(const std::filesystem::path& path, const std::string& type) {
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
  if (bytes == 0 || bytes % element_bytes(type) != 0) {
    throw UsageError(
        fmt::format("\"{}\" has {} bytes; --input takes one or more raw {} values of {} bytes each",
                    path.string(), bytes, type, element_bytes(type)));
  }
  std::uint64_t hash = 0;
  reader(from_file<std::uint32_t>(path),
         bytes / 4)([&](std::uint64_t first, std::span<const std::uint32_t> words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      hash += random_bits(words[i], first + i);
    }
  });
  return {bytes / element_bytes(type), fmt::format("{:016x}", hash)};
}

}  // namespace vkbench::benchmarks
