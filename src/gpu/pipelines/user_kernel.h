// Kernels made of users' shaders, whose needs are read from their SPIR-V.
#pragma once

#include <memory>

#include "gpu/bringup/adapter.h"
#include "gpu/pipelines/kernel.h"

namespace vkbench::gpu {

/// Throws Unsupported if the shader needs something that vkbench enables on no device.
Kernel user_kernel(const std::shared_ptr<const spirv::Specialized>& shader);

}  // namespace vkbench::gpu
