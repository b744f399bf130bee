#include "workload/source.h"

#include <array>

namespace vkbench {

std::uint64_t hash_words(std::uint64_t first, std::span<const std::uint32_t> words) {
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    hash += random_bits(words[i], first + i);
  }
  return hash;
}

std::uint64_t hash_file(const ArrayFile& file) {
  const std::uint64_t bytes = file.bytes();
  std::array<std::uint32_t, 1> rest{};
  file.read(bytes / 4 * 4, std::as_writable_bytes(std::span(rest)).first(bytes % 4));
  std::uint64_t hash = bytes % 4 > 0 ? hash_words(bytes, rest) : 0;
  reader(from_file<std::uint32_t>(file), bytes / 4)(
      [&](std::uint64_t first, std::span<const std::uint32_t> words) { hash += hash_words(first, words); });
  return hash;
}

}  // namespace vkbench
