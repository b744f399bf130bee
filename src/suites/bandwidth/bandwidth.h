// The workloads of `bandwidth`.
#pragma once

#include "support/arithmetic.h"
#include "workload/benchmark.h"

namespace vkbench::bandwidth {

using Word = std::uint32_t;

inline constexpr std::uint32_t kMostSharedGroups = 1U << 15U;
inline constexpr std::uint32_t kWidestSharedGroup = 512;  // unless a wider one is pinned

/// read, write, copy, upload and download.
std::unique_ptr<Workload> stream_workload(gpu::Device& device, const Case& c);
std::unique_ptr<Workload> shared_workload(gpu::Device& device, const Case& c);
std::unique_ptr<Workload> chase_workload(gpu::Device& device, const Case& c);

inline std::uint64_t padded_bytes(const Case& c) { return round_up(c.n.value_or(1), 4) * sizeof(Word); }

/// `tuning` with twice the `key`, up to `most`, unless the user has pinned it.
inline std::optional<Tuning> with_double(const Case& c, Tuning tuning, const std::string& key,
                                         std::uint64_t most) {
  return !c.pinned(key) && (tuning.at(key) *= 2) <= most ? std::optional(tuning) : std::nullopt;
}

}  // namespace vkbench::bandwidth
