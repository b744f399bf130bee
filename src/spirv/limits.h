// Bounds on a module's size and depth, above real use. Drivers recurse and inline without any.
#pragma once

#include <cstdint>
#include <vector>

#include "spirv/instructions.h"

namespace vkbench::spirv {

/// Of branches and loops in one function. The validator checks it.
inline constexpr std::uint32_t kDeepestControlFlow = 256;

/// Takes linear time, and needs no valid module. Throws UsageError with the limit.
void check_limits(const std::vector<Instruction>& instructions);

}  // namespace vkbench::spirv
