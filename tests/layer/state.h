// What the layer keeps for each Vulkan object, and the calls that lead on to the driver.
#pragma once

#include <array>
#include <atomic>
#include <list>
#include <map>
#include <mutex>

#include "tests/layer/profile.h"
#include "tests/layer/verdict.h"

// clang-format off
#define VKBENCH_INSTANCE_CALLS(X) \
  X(vkDestroyInstance) X(vkEnumeratePhysicalDevices) X(vkEnumerateDeviceExtensionProperties) \
  X(vkGetPhysicalDeviceProperties2) X(vkGetPhysicalDeviceFeatures2) X(vkGetPhysicalDeviceMemoryProperties) \
  X(vkGetPhysicalDeviceQueueFamilyProperties)
#define VKBENCH_DEVICE_CALLS(X) \
  X(vkDestroyDevice) X(vkGetDeviceQueue) X(vkQueueSubmit) X(vkQueueWaitIdle) X(vkWaitForFences) \
  X(vkGetFenceStatus) X(vkAllocateMemory) X(vkFreeMemory) X(vkMapMemory) X(vkCreateBuffer) \
  X(vkGetBufferMemoryRequirements) X(vkGetBufferMemoryRequirements2) X(vkBindBufferMemory) \
  X(vkCreateShaderModule) \
  X(vkDestroyShaderModule) X(vkCreateComputePipelines) X(vkCreateDescriptorSetLayout) \
  X(vkCreatePipelineLayout) X(vkUpdateDescriptorSets) X(vkCreateCommandPool) X(vkAllocateCommandBuffers) \
  X(vkBeginCommandBuffer) X(vkCmdDispatch) X(vkCmdCopyBuffer) X(vkCmdPipelineBarrier) \
  X(vkCmdPushConstants) X(vkCmdWriteTimestamp) X(vkGetQueryPoolResults)
// clang-format on
#define VKBENCH_DECLARE_CALL(name) PFN_##name name = nullptr;

namespace vkbench::layer {

/// A map that threads share. Vulkan's own rules keep them from using one entry at the same time.
template <class Key, class Value>
class Table {
 public:
  /// Starts afresh when the driver has reused a handle, so entries without resources need no erase().
  Value& add(Key key) {
    const std::scoped_lock lock(mutex_);
    entries_.erase(key);
    return entries_[key];
  }
  Value& at(Key key) {
    const std::scoped_lock lock(mutex_);
    const auto entry = entries_.find(key);
    if (entry == entries_.end()) {
      violation("a handle is used that was never created, or is already destroyed");
    }
    return entry->second;
  }
  void erase(Key key) {
    const std::scoped_lock lock(mutex_);
    entries_.erase(key);
  }

 private:
  std::mutex mutex_;
  std::map<Key, Value> entries_;
};

struct Instance;

struct Gpu {
  const Instance* instance = nullptr;
  Traits host;
  Traits shown;
  bool profiled = false;
  double tick = 0;  // nanoseconds per simulated timestamp tick, whatever period is shown
  std::array<std::atomic<VkDeviceSize>, VK_MAX_MEMORY_HEAPS> heap_usage{};
};

struct Instance {
  VkInstance handle = VK_NULL_HANDLE;
  PFN_vkGetInstanceProcAddr next = nullptr;
  VKBENCH_INSTANCE_CALLS(VKBENCH_DECLARE_CALL)
  std::map<VkPhysicalDevice, Gpu> gpus;
};

/// Bytes that a copy writes into an allocation.
struct Copy {
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  VkDeviceSize size = 0;
};

struct Memory {
  VkMemoryType type{};
  VkDeviceSize size = 0;
  std::byte* real = nullptr;      // the whole allocation, once it has been mapped
  std::vector<std::byte> shadow;  // what the host sees of it, where it is not coherent
  Copy unread;                    // the latest submitted copy that no invalidate has followed
};

struct Buffer {
  VkDeviceSize size = 0;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
};

struct Recording {
  std::uint32_t family = 0;
  std::vector<Copy> copies;
};

/// The program's VkQueue points at one of these.
struct Queue {
  void* loader_table = nullptr;  // the loader requires this first
  std::uint32_t family = 0;
  std::uint32_t index = 0;
  std::mutex in_use;
};

struct Device {
  VkDevice handle = VK_NULL_HANDLE;
  PFN_vkGetDeviceProcAddr next = nullptr;
  VKBENCH_DEVICE_CALLS(VKBENCH_DECLARE_CALL)
  Gpu* gpu = nullptr;
  Names enabled;  // features and extensions

  std::list<Queue> queues;
  VkQueue host_queue = VK_NULL_HANDLE;
  std::mutex host_queue_mutex;
  std::atomic<bool> lost = false;
  std::atomic<bool> hung = false;

  std::atomic<std::uint32_t> allocations = 0;
  Table<VkDeviceMemory, Memory> memories;
  std::mutex unread_mutex;  // guards Memory::unread
  Table<VkBuffer, Buffer> buffers;
  Table<VkShaderModule, std::vector<std::uint32_t>> modules;
  Table<VkDescriptorSetLayout, std::uint32_t> storage_buffer_counts;
  Table<VkCommandPool, std::uint32_t> pool_families;
  Table<VkCommandBuffer, Recording> recordings;

  const VkPhysicalDeviceLimits& limits() const { return gpu->shown.properties.limits; }
};

inline Table<void*, Instance> instances;
inline Table<void*, Device> devices;

/// A dispatchable handle starts with the loader's table, which it shares with its instance or device.
inline void* loader_table(void* handle) { return *static_cast<void**>(handle); }
inline Instance& instance_of(void* handle) { return instances.at(loader_table(handle)); }
inline Gpu& gpu_of(VkPhysicalDevice handle) { return instance_of(handle).gpus.at(handle); }
inline Device& device_of(void* handle) { return devices.at(loader_table(handle)); }

/// Calls `visit` on each structure of a pNext chain.
template <class Visitor>
void for_each_link(const void* chain, Visitor visit) {
  for (auto* link = static_cast<VkBaseOutStructure*>(const_cast<void*>(chain)); link != nullptr;
       link = link->pNext) {
    visit(*link);
  }
}

/// Answers a call that first asks for the count and then for the items.
template <class T>
VkResult enumerate(const std::vector<T>& items, std::uint32_t* count, T* out) {
  if (out == nullptr || *count > items.size()) {
    *count = static_cast<std::uint32_t>(items.size());
  }
  for (std::uint32_t i = 0; out != nullptr && i < *count; ++i) {
    out[i] = items[i];
  }
  return *count < items.size() ? VK_INCOMPLETE : VK_SUCCESS;
}

}  // namespace vkbench::layer
