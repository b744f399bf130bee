// The choices that shape the radix variant's sort, and what each costs in shared memory.
#pragma once

#include <cstdint>
#include <vector>

#include "workload/benchmark.h"
#include "workload/sort_types.h"

namespace vkbench::sort {

/// Every workgroup of a sort in one dispatch reads all of the keys.
inline constexpr std::uint64_t kLargestInOneDispatch = 1U << 18U;

/// The room for a bucket, where memory allows, as a percentage of its expected size.
inline constexpr std::uint32_t kRoomPercent = 200;

/// The workgroup of one kernel. Its fields are the specialization constants of shaders/sort/radix.
struct RadixGroup {
  std::uint32_t local_size = 0;
  std::uint32_t items = 0;
  bool carries = false;
  std::uint32_t leaves = 0;
  std::uint32_t own_bins = 0;  // of a kernel that sorts blocks; 0 in one that scatters tiles

  std::uint32_t capacity() const { return local_size * items; }
  std::uint64_t shared_bytes(const SortType& type, std::uint32_t lanes) const;
};

/// A Tuning by its meaning. Each function throws std::out_of_range if a key that it needs is missing.
struct RadixTuning {
  const Tuning& values;

  RadixGroup bucket() const;
  RadixGroup sample() const;
  RadixGroup tile() const;

  /// The workgroups of a sort in one dispatch, or 0 for one in levels.
  std::uint32_t groups() const { return values.at("groups"); }
  bool carries() const { return groups() == 0 && values.at("carry") == 1; }
  std::uint32_t room_sixteenths() const;
};

std::vector<Parameter> radix_parameters();
Needs radix_needs(const Case& c);

/// The scratch memory that a case may take on this device, out of what it has declared.
std::uint64_t radix_scratch_limit(const gpu::Adapter& adapter, const Case& c);

/// `lanes` is the device's own number of them.
std::vector<Tuning> radix_candidates(gpu::Device& device, const Case& c, std::uint32_t lanes,
                                     std::uint64_t scratch_limit);

}  // namespace vkbench::sort
