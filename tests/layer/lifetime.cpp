// Creates and destroys instances and devices.
#include <vulkan/vk_layer.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <sstream>

#include "tests/layer/hooks.h"

#define VKBENCH_LOAD_CALL(name) state.name = reinterpret_cast<PFN_##name>(state.next(state.handle, #name));

namespace vkbench::layer {
namespace {

/// VKBENCH_TEST_PROFILE holds one file for each device in turn, joined by colons.
std::vector<std::string> profile_paths() {
  const char* text = std::getenv("VKBENCH_TEST_PROFILE");
  std::istringstream list(text == nullptr ? "" : text);
  std::vector<std::string> paths;
  for (std::string path; std::getline(list, path, ':');) {
    paths.push_back(path);
  }
  return paths;
}

template <class Info>
Info& loader_info(const void* chain, VkStructureType type, VkLayerFunction function) {
  Info* found = nullptr;
  for_each_link(chain, [&](VkBaseOutStructure& link) {
    if (link.sType == type && reinterpret_cast<Info&>(link).function == function) {
      found = reinterpret_cast<Info*>(&link);
    }
  });
  if (found == nullptr) {
    misuse("the loader passed no link to the next layer");
  }
  return *found;
}

void describe_gpus(Instance& instance, const std::vector<std::string>& profiles) {
  std::uint32_t count = 0;
  instance.vkEnumeratePhysicalDevices(instance.handle, &count, nullptr);
  std::vector<VkPhysicalDevice> handles(count);
  instance.vkEnumeratePhysicalDevices(instance.handle, &count, handles.data());
  for (std::size_t i = 0; i < count; ++i) {
    Gpu& gpu = instance.gpus[handles[i]];
    gpu.instance = &instance;
    describe(gpu, handles[i], i < profiles.size() ? profiles[i] : "");
  }
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* handle) {
  VkLayerInstanceLink*& link =
      loader_info<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO,
                                             VK_LAYER_LINK_INFO)
          .u.pLayerInfo;
  const PFN_vkGetInstanceProcAddr next = link->pfnNextGetInstanceProcAddr;
  link = link->pNext;

  if (info->pApplicationInfo == nullptr || info->pApplicationInfo->apiVersion < VK_API_VERSION_1_1) {
    misuse("the layer needs a Vulkan 1.1 instance");
  }
  VkApplicationInfo application = *info->pApplicationInfo;
  VkInstanceCreateInfo host_info = *info;
  host_info.pApplicationInfo = &application;
  const std::vector<std::string> profiles = profile_paths();
  if (profiles.size() == 1) {
    // A validation layer below then holds the program to the profile's version too.
    application.apiVersion = std::min(application.apiVersion, read_api_version(profiles[0]));
  }
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(next(VK_NULL_HANDLE, "vkCreateInstance"));
  if (const VkResult result = create(&host_info, allocator, handle); result != VK_SUCCESS) {
    return result;
  }
  Instance& state = instances.add(loader_table(*handle));
  state.handle = *handle;
  state.next = next;
  VKBENCH_INSTANCE_CALLS(VKBENCH_LOAD_CALL)
  describe_gpus(state, profiles);
  return VK_SUCCESS;
}

void destroy_instance(VkInstance handle, const VkAllocationCallbacks* allocator) {
  void* key = loader_table(handle);
  instances.at(key).vkDestroyInstance(handle, allocator);
  instances.erase(key);
}

void add_queues(Device& device, const VkDeviceCreateInfo& info) {
  const auto& families = device.gpu->shown.families;
  for (const auto& request : std::span(info.pQueueCreateInfos, info.queueCreateInfoCount)) {
    require_at_most("the queue family", request.queueFamilyIndex, families.size() - 1);
    require_at_most("the queue count", request.queueCount, families[request.queueFamilyIndex].queueCount);
    for (std::uint32_t index = 0; index < request.queueCount; ++index) {
      Queue& queue = device.queues.emplace_back();
      queue.loader_table = loader_table(device.handle);
      queue.family = request.queueFamilyIndex;
      queue.index = index;
    }
  }
  device.vkGetDeviceQueue(device.handle, 0, 0, &device.host_queue);
  loader_info<VkLayerDeviceCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO,
                                       VK_LOADER_DATA_CALLBACK)
      .u.pfnSetDeviceLoaderData(device.handle, device.host_queue);
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* handle) {
  VkLayerDeviceLink*& link = loader_info<VkLayerDeviceCreateInfo>(
                                 info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LAYER_LINK_INFO)
                                 .u.pLayerInfo;
  const VkLayerDeviceLink next = *link;
  link = link->pNext;
  Gpu& gpu = gpu_of(physical);
  Names enabled = check_enabled(gpu, *info);

  const float priority = 1;
  const VkDeviceQueueCreateInfo one_queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  std::vector extensions(info->ppEnabledExtensionNames,
                         info->ppEnabledExtensionNames + info->enabledExtensionCount);
  std::erase(extensions, std::string_view(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME));  // the layer's own
  VkDeviceCreateInfo host_info = *info;
  host_info.queueCreateInfoCount = 1;
  host_info.pQueueCreateInfos = &one_queue;
  host_info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  host_info.ppEnabledExtensionNames = extensions.data();
  const auto create = reinterpret_cast<PFN_vkCreateDevice>(
      next.pfnNextGetInstanceProcAddr(gpu.instance->handle, "vkCreateDevice"));
  if (const VkResult result = create(physical, &host_info, allocator, handle); result != VK_SUCCESS) {
    return result;
  }
  Device& state = devices.add(loader_table(*handle));
  state.handle = *handle;
  state.next = next.pfnNextGetDeviceProcAddr;
  VKBENCH_DEVICE_CALLS(VKBENCH_LOAD_CALL)
  state.gpu = &gpu;
  state.enabled = std::move(enabled);
  add_queues(state, *info);
  return VK_SUCCESS;
}

void destroy_device(VkDevice handle, const VkAllocationCallbacks* allocator) {
  void* key = loader_table(handle);
  Device& device = devices.at(key);
  if (device.hung) {
    wait_idle(device);
  }
  // Forgotten first: once the driver has let go, another thread's new device may get the same key.
  const PFN_vkDestroyDevice destroy = device.vkDestroyDevice;
  devices.erase(key);
  destroy(handle, allocator);
}

}  // namespace

Hooks lifetime_hooks() {
  return {VKBENCH_HOOK(vkCreateInstance, create_instance), VKBENCH_HOOK(vkDestroyInstance, destroy_instance),
          VKBENCH_HOOK(vkCreateDevice, create_device), VKBENCH_HOOK(vkDestroyDevice, destroy_device)};
}

}  // namespace vkbench::layer
