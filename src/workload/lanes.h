// The host's side of shaders/common/lanes.glsl.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "workload/benchmark.h"

namespace vkbench {

// NOLINTBEGIN(bugprone-throwing-static-initialization): names this short are not allocated
inline const Parameter kLocalSize{.name = "local_size", .least = 2, .most = 2048, .power_of_two = true};

/// Any other width than the device's own is emulated.
inline const Parameter kLanes{.name = "lanes", .least = 1, .most = 128, .power_of_two = true};
// NOLINTEND(bugprone-throwing-static-initialization)

/// The subgroups of a kernel that would like one kind of subgroup operation: arithmetic, shuffle, or 0 for
/// none.
class Lanes {
 public:
  Lanes(gpu::Device& device, VkSubgroupFeatureFlags operation);

  /// The subgroup's width where the device has the operations, and otherwise one lane, which needs none.
  std::uint32_t best() const { return std::max(native_, 1U); }

  /// Why the device's subgroups are not used; empty if they can be.
  const std::string& obstacle() const { return obstacle_; }

  /// `shader` with the plan's lanes, followed by `constants`. Notes any fallback in the plan.
  gpu::Kernel kernel(Plan& plan, const std::string& shader, std::uint32_t local_size,
                     std::vector<std::uint32_t> constants, std::uint64_t shared_bytes) const;

 private:
  VkSubgroupFeatureFlags operation_;
  std::uint32_t reported_;
  std::uint32_t native_ = 0;
  std::string obstacle_;
};

/// The largest power of two up to `wanted` that the device takes as a workgroup's size.
std::uint32_t fit_local_size(gpu::Device& device, std::uint64_t wanted, bool uses_subgroups = false);

}  // namespace vkbench
