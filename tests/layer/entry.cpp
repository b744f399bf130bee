// Where the loader enters the layer, and which function it gets for each name.
#include <vulkan/vk_layer.h>

#include <utility>

#include "tests/layer/hooks.h"

namespace vkbench::layer {
namespace {

struct LateCall {
  std::string_view name;
  std::uint32_t minor_version;
};

// The core calls after Vulkan 1.1 that compute work has a use for.
constexpr auto kLateCalls = std::to_array<LateCall>({{"vkResetQueryPool", 2},
                                                     {"vkGetSemaphoreCounterValue", 2},
                                                     {"vkWaitSemaphores", 2},
                                                     {"vkSignalSemaphore", 2},
                                                     {"vkGetBufferDeviceAddress", 2},
                                                     {"vkQueueSubmit2", 3},
                                                     {"vkCmdPipelineBarrier2", 3},
                                                     {"vkCmdWriteTimestamp2", 3},
                                                     {"vkCmdSetEvent2", 3},
                                                     {"vkCmdResetEvent2", 3},
                                                     {"vkCmdWaitEvents2", 3},
                                                     {"vkCmdCopyBuffer2", 3},
                                                     {"vkGetDeviceBufferMemoryRequirements", 3},
                                                     {"vkMapMemory2", 4},
                                                     {"vkUnmapMemory2", 4},
                                                     {"vkCmdPushDescriptorSet", 4},
                                                     {"vkCmdPushConstants2", 4},
                                                     {"vkCmdBindDescriptorSets2", 4}});

template <std::size_t kIndex>
void late_call() {
  violation(std::string(kLateCalls[kIndex].name) + " needs Vulkan 1." +
            std::to_string(kLateCalls[kIndex].minor_version));
}

/// Programs look up every name at the start, so only calling one can be the violation.
template <std::size_t... kIndex>
PFN_vkVoidFunction trap_for(std::string_view name, std::uint32_t api_version,
                            std::index_sequence<kIndex...> /*indices*/) {
  constexpr std::array traps = {&late_call<kIndex>...};
  for (std::size_t i = 0; i < traps.size(); ++i) {
    if (kLateCalls[i].name == name && kLateCalls[i].minor_version > VK_API_VERSION_MINOR(api_version)) {
      return traps[i];
    }
  }
  return nullptr;
}

/// Calls that would carry a simulated queue or an unchecked binding past the layer.
bool is_unsimulated(std::string_view name) {
  return name.starts_with("vkQueueSubmit2") || name == "vkQueueBindSparse" || name == "vkGetDeviceQueue2" ||
         name.starts_with("vkBindBufferMemory2");
}

void unsimulated_call() {
  misuse("the program made a call that is_unsimulated() lists; teach it to the layer");
}

PFN_vkVoidFunction find(const Hooks& hooks, std::string_view name) {
  const auto hook = hooks.find(name);
  return hook == hooks.end() ? nullptr : hook->second;
}

Hooks joined(std::initializer_list<Hooks> lists) {
  Hooks all;
  for (const Hooks& list : lists) {
    all.insert(list.begin(), list.end());
  }
  return all;
}

PFN_vkVoidFunction get_device_proc_addr(VkDevice handle, const char* name) {
  static const Hooks hooks = joined({{VKBENCH_HOOK(vkGetDeviceProcAddr, get_device_proc_addr)},
                                     lifetime_hooks(),
                                     queue_hooks(),
                                     memory_hooks(),
                                     binding_hooks(),
                                     pipeline_hooks(),
                                     command_hooks()});
  const Device& device = device_of(handle);
  if (const auto trap = trap_for(name, device.gpu->shown.properties.apiVersion,
                                 std::make_index_sequence<kLateCalls.size()>())) {
    return trap;
  }
  const PFN_vkVoidFunction next = device.next(handle, name);
  if (next == nullptr) {
    return nullptr;
  }
  if (const auto hook = find(hooks, name)) {
    return hook;
  }
  return is_unsimulated(name) ? unsimulated_call : next;
}

PFN_vkVoidFunction get_instance_proc_addr(VkInstance handle, const char* name) {
  static const Hooks hooks = joined({{VKBENCH_HOOK(vkGetInstanceProcAddr, get_instance_proc_addr),
                                      VKBENCH_HOOK(vkGetDeviceProcAddr, get_device_proc_addr)},
                                     lifetime_hooks(),
                                     property_hooks(),
                                     feature_hooks()});
  if (const auto hook = find(hooks, name)) {
    return hook;
  }
  return handle == VK_NULL_HANDLE ? nullptr : instance_of(handle).next(handle, name);
}

}  // namespace
}  // namespace vkbench::layer

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's name is not in our style.
[[gnu::visibility("default")]] VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* calls) {
  calls->loaderLayerInterfaceVersion = 2;
  calls->pfnGetInstanceProcAddr = vkbench::layer::get_instance_proc_addr;
  calls->pfnGetDeviceProcAddr = vkbench::layer::get_device_proc_addr;
  calls->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
