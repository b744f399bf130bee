// Offers a profile's features and no others, and checks what a new device enables.
#include <cstddef>
#include <utility>

#include "tests/layer/hooks.h"

namespace vkbench::layer {
namespace {

/// The flags of each feature structure that a profile can offer, in the order of its members.
const std::map<VkStructureType, std::vector<std::string>> kStructures = {
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES,
     {"storageBuffer16BitAccess", "uniformAndStorageBuffer16BitAccess", "storagePushConstant16",
      "storageInputOutput16"}},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES,
     {"storageBuffer8BitAccess", "uniformAndStorageBuffer8BitAccess", "storagePushConstant8"}},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, {"shaderFloat16", "shaderInt8"}},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES,
     {"shaderBufferInt64Atomics", "shaderSharedInt64Atomics"}},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES, {"shaderIntegerDotProduct"}},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES,
     {"shaderSubgroupExtendedTypes"}},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES,
     {"subgroupSizeControl", "computeFullSubgroups"}},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES,
     {"vulkanMemoryModel", "vulkanMemoryModelDeviceScope", "vulkanMemoryModelAvailabilityVisibilityChains"}},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES, {"maintenance4"}},
};

const std::map<std::size_t, std::string> kCoreNames = {
    {offsetof(VkPhysicalDeviceFeatures, robustBufferAccess), "robustBufferAccess"},
    {offsetof(VkPhysicalDeviceFeatures, shaderFloat64), "shaderFloat64"},
    {offsetof(VkPhysicalDeviceFeatures, shaderInt64), "shaderInt64"},
    {offsetof(VkPhysicalDeviceFeatures, shaderInt16), "shaderInt16"}};

using Flags = std::map<std::string, VkBool32*>;

Flags flags_of(VkPhysicalDeviceFeatures& core) {
  Flags flags;
  for (std::size_t offset = 0; offset < sizeof core; offset += sizeof(VkBool32)) {
    const std::size_t index = offset / sizeof(VkBool32);
    flags[kCoreNames.contains(offset) ? kCoreNames.at(offset) : "core feature " + std::to_string(index)] =
        reinterpret_cast<VkBool32*>(&core) + index;
  }
  return flags;
}

/// Empty for a structure that no profile offers.
Flags flags_of(VkBaseOutStructure& link) {
  if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2) {
    return flags_of(reinterpret_cast<VkPhysicalDeviceFeatures2&>(link).features);
  }
  Flags flags;
  if (kStructures.contains(link.sType)) {
    auto* flag = reinterpret_cast<VkBool32*>(&link + 1);
    for (const std::string& name : kStructures.at(link.sType)) {
      flags[name] = flag++;
    }
  }
  return flags;
}

void get_features2(VkPhysicalDevice handle, VkPhysicalDeviceFeatures2* out) {
  const Gpu& gpu = gpu_of(handle);
  if (!gpu.profiled) {
    gpu.instance->vkGetPhysicalDeviceFeatures2(handle, out);
    return;
  }
  // The host is asked about one structure at a time: as on the real device, an unknown one stays untouched.
  for_each_link(out, [&](VkBaseOutStructure& link) {
    const Flags flags = flags_of(link);
    if (flags.empty()) {
      return;
    }
    VkBaseOutStructure* rest = std::exchange(link.pNext, nullptr);
    VkPhysicalDeviceFeatures2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &link};
    gpu.instance->vkGetPhysicalDeviceFeatures2(handle, link.sType == head.sType ? out : &head);
    link.pNext = rest;
    for (const auto& [name, flag] : flags) {
      *flag = gpu.shown.features.contains(name) ? *flag : VK_FALSE;
    }
  });
}

void get_features(VkPhysicalDevice handle, VkPhysicalDeviceFeatures* out) {
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  get_features2(handle, &features);
  *out = features.features;
}

}  // namespace

Names check_enabled(const Gpu& gpu, const VkDeviceCreateInfo& info) {
  Names enabled(info.ppEnabledExtensionNames, info.ppEnabledExtensionNames + info.enabledExtensionCount);
  const auto add = [&](const Flags& flags) {
    for (const auto& [name, flag] : flags) {
      if (*flag != VK_FALSE) {
        enabled.insert(name);
      }
    }
  };
  if (info.pEnabledFeatures != nullptr) {
    VkPhysicalDeviceFeatures core = *info.pEnabledFeatures;
    add(flags_of(core));
  }
  for_each_link(info.pNext, [&](VkBaseOutStructure& link) {
    const Flags flags = flags_of(link);
    if (flags.empty() && link.sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO) {
      enabled.insert("structure type " + std::to_string(link.sType));
    }
    add(flags);
  });
  for (const std::string& name : enabled) {
    if (gpu.profiled && !gpu.shown.features.contains(name) && !gpu.shown.extensions.contains(name)) {
      violation(name + " is enabled, but was not offered");
    }
  }
  return enabled;
}

Hooks feature_hooks() {
  return {VKBENCH_HOOK(vkGetPhysicalDeviceFeatures, get_features),
          VKBENCH_HOOK(vkGetPhysicalDeviceFeatures2, get_features2)};
}

}  // namespace vkbench::layer
