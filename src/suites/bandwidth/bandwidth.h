// The variants of `bandwidth`.
#pragma once

#include "support/arithmetic.h"
#include "workload/benchmark.h"

namespace vkbench::bandwidth {

using Word = std::uint32_t;

Variant read();
Variant write();
Variant copy();
Variant shared();
Variant upload();
Variant download();
Variant latency();
Variant atomic();

inline std::uint64_t padded_bytes(const Case& c) { return round_up(c.n.value_or(1), 4) * sizeof(Word); }

/// For a variant with one buffer of the case's size, and a little beside it.
inline Needs needs_of_one_buffer(const Case& c) {
  const std::uint64_t bytes = padded_bytes(c);
  return {.largest_buffer = bytes, .device_bytes = bytes + bytes / 64, .host_bytes = bytes / 32};
}

/// `tuning` with twice the `key`, up to `most`, unless the user has pinned it.
inline std::optional<Tuning> with_double(const Case& c, Tuning tuning, const std::string& key,
                                         std::uint64_t most) {
  return !c.pinned(key) && (tuning.at(key) *= 2) <= most ? std::optional(tuning) : std::nullopt;
}

}  // namespace vkbench::bandwidth
