// What a physical device says of itself, features aside.
#include <algorithm>
#include <cstring>

#include "tests/layer/faults.h"
#include "tests/layer/hooks.h"

namespace vkbench::layer {
namespace {

Traits ask_host(const Instance& instance, VkPhysicalDevice handle) {
  Traits host;
  VkPhysicalDeviceMaintenance3Properties maintenance{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
  host.driver = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES, &maintenance};
  host.size_control = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES, &host.driver};
  host.subgroup = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, &host.size_control};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &host.subgroup};
  instance.vkGetPhysicalDeviceProperties2(handle, &properties);
  host.properties = properties.properties;
  host.max_allocation = maintenance.maxMemoryAllocationSize;
  instance.vkGetPhysicalDeviceMemoryProperties(handle, &host.memory);

  // All work goes to the first queue of the first family.
  std::uint32_t count = 1;
  host.families.resize(count);
  instance.vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, host.families.data());

  instance.vkEnumerateDeviceExtensionProperties(handle, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  instance.vkEnumerateDeviceExtensionProperties(handle, nullptr, &count, extensions.data());
  for (const VkExtensionProperties& extension : extensions) {
    host.extensions.insert(extension.extensionName);
  }
  host.extensions.insert(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);  // the layer provides it
  return host;
}

void apply_faults(Traits& shown) {
  if (fault_is_set("wrong_period")) {
    shown.properties.limits.timestampPeriod *= static_cast<float>(fault_value("wrong_period", "factor"));
  }
  if (fault_is_set("wrap_timestamps")) {
    for (VkQueueFamilyProperties& family : shown.families) {
      family.timestampValidBits = std::min(
          family.timestampValidBits, static_cast<std::uint32_t>(fault_value("wrap_timestamps", "bits")));
    }
  }
  if (fault_is_set("zero_subgroup_size")) {
    shown.subgroup.subgroupSize = 0;
  }
  if (fault_is_set("small_budget")) {
    shown.extensions.insert(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
  }
}

/// Fills a structure of a chain and keeps its place there.
template <class T>
void answer(VkBaseOutStructure& link, const T& value) {
  const VkBaseOutStructure header = link;
  *reinterpret_cast<T*>(&link) = value;
  std::memcpy(&link, &header, sizeof header);
}

/// Two profiles on one host driver must not share a UUID.
void mark_uuid(std::uint8_t* uuid, const VkPhysicalDeviceProperties& properties) {
  std::memcpy(uuid, &properties.vendorID, sizeof properties.vendorID);
  std::memcpy(uuid + sizeof properties.vendorID, &properties.deviceID, sizeof properties.deviceID);
}

void get_properties(VkPhysicalDevice handle, VkPhysicalDeviceProperties* out) {
  *out = gpu_of(handle).shown.properties;
}

void get_properties2(VkPhysicalDevice handle, VkPhysicalDeviceProperties2* out) {
  const Gpu& gpu = gpu_of(handle);
  const Traits& shown = gpu.shown;
  gpu.instance->vkGetPhysicalDeviceProperties2(handle, out);
  out->properties = shown.properties;
  const bool names_driver = shown.properties.apiVersion >= VK_API_VERSION_1_2 ||
                            shown.extensions.contains(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME);
  for_each_link(out->pNext, [&](VkBaseOutStructure& link) {
    if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES) {
      answer(link, shown.subgroup);
    } else if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES) {
      answer(link, shown.size_control);
    } else if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES) {
      answer(link, names_driver ? shown.driver : VkPhysicalDeviceDriverProperties{});
    } else if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES) {
      reinterpret_cast<VkPhysicalDeviceMaintenance3Properties&>(link).maxMemoryAllocationSize =
          shown.max_allocation;
    } else if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES && gpu.profiled) {
      mark_uuid(reinterpret_cast<VkPhysicalDeviceIDProperties&>(link).deviceUUID, shown.properties);
    }
  });
}

void get_memory(VkPhysicalDevice handle, VkPhysicalDeviceMemoryProperties* out) {
  *out = gpu_of(handle).shown.memory;
}

void get_memory2(VkPhysicalDevice handle, VkPhysicalDeviceMemoryProperties2* out) {
  const Gpu& gpu = gpu_of(handle);
  out->memoryProperties = gpu.shown.memory;
  for_each_link(out->pNext, [&](VkBaseOutStructure& link) {
    if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT &&
        gpu.shown.extensions.contains(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME)) {
      VkPhysicalDeviceMemoryBudgetPropertiesEXT budget{};
      for (std::uint32_t heap = 0; heap < gpu.shown.memory.memoryHeapCount; ++heap) {
        budget.heapBudget[heap] = heap_budget(gpu, heap);
        budget.heapUsage[heap] = gpu.heap_usage[heap];
      }
      answer(link, budget);
    }
  });
}

void get_families(VkPhysicalDevice handle, std::uint32_t* count, VkQueueFamilyProperties* out) {
  enumerate(gpu_of(handle).shown.families, count, out);
}

void get_families2(VkPhysicalDevice handle, std::uint32_t* count, VkQueueFamilyProperties2* out) {
  std::vector<VkQueueFamilyProperties2> families;
  for (const VkQueueFamilyProperties& family : gpu_of(handle).shown.families) {
    families.push_back({VK_STRUCTURE_TYPE_QUEUE_FAMILY_PROPERTIES_2, nullptr, family});
  }
  enumerate(families, count, out);
}

VkResult get_extensions(VkPhysicalDevice handle, const char* layer, std::uint32_t* count,
                        VkExtensionProperties* out) {
  const Gpu& gpu = gpu_of(handle);
  if (layer != nullptr) {
    return gpu.instance->vkEnumerateDeviceExtensionProperties(handle, layer, count, out);
  }
  std::vector<VkExtensionProperties> extensions;
  for (const std::string& name : gpu.shown.extensions) {
    // Version 2 is what full subgroups take; nothing else here depends on the number.
    extensions.push_back({.specVersion = name == VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME ? 2U : 1U});
    name.copy(extensions.back().extensionName, VK_MAX_EXTENSION_NAME_SIZE - 1);
  }
  return enumerate(extensions, count, out);
}

}  // namespace

void describe(Gpu& gpu, VkPhysicalDevice handle, const std::string& profile_path) {
  gpu.host = ask_host(*gpu.instance, handle);
  gpu.profiled = !profile_path.empty();
  gpu.shown = gpu.profiled ? read_profile(profile_path, gpu.host) : gpu.host;
  gpu.tick = gpu.shown.properties.limits.timestampPeriod;
  apply_faults(gpu.shown);
}

Hooks property_hooks() {
  return {VKBENCH_HOOK(vkGetPhysicalDeviceProperties, get_properties),
          VKBENCH_HOOK(vkGetPhysicalDeviceProperties2, get_properties2),
          VKBENCH_HOOK(vkGetPhysicalDeviceMemoryProperties, get_memory),
          VKBENCH_HOOK(vkGetPhysicalDeviceMemoryProperties2, get_memory2),
          VKBENCH_HOOK(vkGetPhysicalDeviceQueueFamilyProperties, get_families),
          VKBENCH_HOOK(vkGetPhysicalDeviceQueueFamilyProperties2, get_families2),
          VKBENCH_HOOK(vkEnumerateDeviceExtensionProperties, get_extensions)};
}

}  // namespace vkbench::layer
