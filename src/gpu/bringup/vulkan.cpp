#include "gpu/bringup/vulkan.h"

#include <map>
#include <string>

namespace vkbench::gpu {

void check(VkResult result, const char* call) {
  if (result == VK_SUCCESS) {
    return;
  }
  const std::map<VkResult, std::string> names{
      {VK_NOT_READY, "VK_NOT_READY"},
      {VK_INCOMPLETE, "VK_INCOMPLETE"},
      {VK_ERROR_OUT_OF_HOST_MEMORY, "VK_ERROR_OUT_OF_HOST_MEMORY"},
      {VK_ERROR_OUT_OF_DEVICE_MEMORY, "VK_ERROR_OUT_OF_DEVICE_MEMORY"},
      {VK_ERROR_INITIALIZATION_FAILED, "VK_ERROR_INITIALIZATION_FAILED"},
      {VK_ERROR_DEVICE_LOST, "VK_ERROR_DEVICE_LOST"},
      {VK_ERROR_MEMORY_MAP_FAILED, "VK_ERROR_MEMORY_MAP_FAILED"},
      {VK_ERROR_LAYER_NOT_PRESENT, "VK_ERROR_LAYER_NOT_PRESENT"},
      {VK_ERROR_EXTENSION_NOT_PRESENT, "VK_ERROR_EXTENSION_NOT_PRESENT"},
      {VK_ERROR_FEATURE_NOT_PRESENT, "VK_ERROR_FEATURE_NOT_PRESENT"},
      {VK_ERROR_INCOMPATIBLE_DRIVER, "VK_ERROR_INCOMPATIBLE_DRIVER"},
      {VK_ERROR_TOO_MANY_OBJECTS, "VK_ERROR_TOO_MANY_OBJECTS"},
      {VK_ERROR_UNKNOWN, "VK_ERROR_UNKNOWN"},
  };
  const std::string name = names.contains(result) ? names.at(result) : "VkResult " + std::to_string(result);
  const std::string message = std::string(call) + " returned " + name;
  if (result == VK_ERROR_DEVICE_LOST) {
    throw DeviceLost(message);
  }
  throw Error(message);
}

Api::Api(VkPhysicalDevice physical, const VkDeviceCreateInfo& info) : VolkDeviceTable{} {
  // Unqualified, this name is the instance's function: the table holds only those of a device.
  check(vkCreateDevice(physical, &info, nullptr, &device), "vkCreateDevice");
  volkLoadDeviceTable(this, device);
}

Api::~Api() {
  if (!abandoned) {
    vkDestroyDevice(device, nullptr);
  }
}

}  // namespace vkbench::gpu
