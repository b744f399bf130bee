// Inputs, produced a chunk at a time so that the host need not keep them.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "gpu/resources/buffer.h"
#include "support/array_file.h"
#include "workload/host_algorithms.h"

namespace vkbench {

/// Fills any part of an array, as often as asked.
template <typename T>
using Source = gpu::ChunkHandler<T>;

/// Shows a whole array to its argument, a chunk at a time and in order.
template <typename T>
using Reader = std::function<void(const gpu::ChunkHandler<const T>&)>;

/// The finalizer of SplitMix64 (Steele, Lea and Flood): a bijection that spreads each bit over all.
constexpr std::uint64_t mix(std::uint64_t x) {
  x = (x ^ x >> 30U) * 0xbf58476d1ce4e5b9U;
  x = (x ^ x >> 27U) * 0x94d049bb133111ebU;
  return x ^ x >> 31U;
}

/// Element `index` of the seed's random sequence, the same on every platform.
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  return mix(mix(seed) + (index + 1) * 0x9e3779b97f4a7c15U);
}

/// The array whose elements are `element(index)`.
template <typename T, typename Element>
Source<T> computed(Element element) {
  return [element](std::uint64_t first, std::span<T> chunk) {
    for_ranges(chunk.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        chunk[i] = element(first + i);
      }
    });
  };
}

/// `values` must outlive the source.
template <typename T>
Source<T> from_vector(const std::vector<T>& values) {
  return computed<T>([&values](std::uint64_t i) { return values[i]; });
}

/// `file` must outlive the source.
template <typename T>
Source<T> from_file(const ArrayFile& file) {
  return [&file](std::uint64_t first, std::span<T> chunk) {
    file.read(first * sizeof(T), std::as_writable_bytes(chunk));
  };
}

/// Reads the first `count` elements of `source`.
template <typename T>
Reader<T> reader(const Source<T>& source, std::uint64_t count) {
  return [source, count](const gpu::ChunkHandler<const T>& visit) {
    std::vector<T> chunk;
    for (std::uint64_t first = 0; first < count; first += chunk.size()) {
      chunk.resize(std::min(count - first, gpu::kStagingBytes / sizeof(T)));
      source(first, chunk);
      visit(first, chunk);
    }
  };
}

template <typename T>
Reader<T> reader(const gpu::Buffer& buffer, std::uint64_t count) {
  return [&buffer, count](const gpu::ChunkHandler<const T>& visit) { buffer.read<T>(count, visit); };
}

template <typename T>
Reader<T> reader(const std::vector<T>& values) {
  return reader(from_vector(values), values.size());
}

/// The hashes of an array's parts add up to that of the whole.
std::uint64_t hash_words(std::uint64_t first, std::span<const std::uint32_t> words);

/// Of the values and not of their format. Reading them all also finds any that cannot be converted.
std::uint64_t hash_file(const ArrayFile& file);

}  // namespace vkbench
