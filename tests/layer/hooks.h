// The Vulkan calls that the layer takes over, by the file that does so.
#pragma once

#include <string_view>

#include "tests/layer/state.h"

/// An entry of Hooks. The first cast makes the compiler check the signature.
#define VKBENCH_HOOK(name, function) \
  {#name, reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_##name>(function))}

namespace vkbench::layer {

using Hooks = std::map<std::string_view, PFN_vkVoidFunction>;

Hooks lifetime_hooks();
Hooks property_hooks();
Hooks feature_hooks();
Hooks queue_hooks();
Hooks memory_hooks();
Hooks binding_hooks();
Hooks pipeline_hooks();
Hooks command_hooks();

/// Asks the driver about a device and lays the profile, if `profile_path` names one, and the faults over it.
void describe(Gpu& gpu, VkPhysicalDevice handle, const std::string& profile_path);

/// The features and extensions that `info` enables; one that was not offered is a violation.
Names check_enabled(const Gpu& gpu, const VkDeviceCreateInfo& info);

/// How much of a heap may be allocated.
VkDeviceSize heap_budget(const Gpu& gpu, std::uint32_t heap);

/// Waits for all submitted work, which on a hung device takes for ever.
VkResult wait_idle(Device& device);

}  // namespace vkbench::layer
