#pragma once

#include <cstdint>

#include "gpu/device.h"

namespace vkbench::gpu {

/// Counts a subgroup's lanes with a kernel, since drivers have reported 0, and more lanes than they run.
/// Returns 0 unless the subgroups are all of one width and are made of consecutive invocations.
std::uint32_t probe_subgroup_width(Device& device);

}  // namespace vkbench::gpu
