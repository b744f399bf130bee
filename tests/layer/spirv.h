// What a SPIR-V module asks of a device.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <vector>

namespace vkbench::layer {

using Words = std::vector<std::uint32_t>;

/// The values of the module's OpCapability instructions.
Words capabilities(const Words& module);

struct Workgroup {
  std::array<std::uint64_t, 3> size{};
  std::uint64_t shared_bytes = 0;  // every declared variable, laid out as in a storage buffer
};

Workgroup specialized_workgroup(const Words& module, const VkSpecializationInfo* constants);

}  // namespace vkbench::layer
