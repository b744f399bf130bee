// What SPIRV-Cross reads from a valid module. Both functions throw UsageError.
#pragma once

#include "spirv/module.h"

namespace vkbench::spirv {

/// Fills in the entry point and the specialization constants.
void reflect(Module& module);

/// Fills in the rest from `frozen`, the module's code with plain constants in place of the specialized ones.
void reflect(const std::vector<std::uint32_t>& frozen, Specialized& shader);

}  // namespace vkbench::spirv
