#include "gpu/resources/memory.h"

#include <algorithm>
#include <optional>

namespace vkbench::gpu {
namespace {

/// Higher is better; nothing if the type cannot serve. On phones every type is device-local.
std::optional<int> score(VkMemoryPropertyFlags flags, Memory kind) {
  const auto has = [&](VkMemoryPropertyFlags bit) { return (flags & bit) != 0 ? 1 : 0; };
  const int local = has(VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  const int visible = has(VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT);
  const int special = has(VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT | VK_MEMORY_PROPERTY_PROTECTED_BIT |
                          VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD);
  if (special == 1 || (kind != Memory::kDevice && visible == 0)) {
    return std::nullopt;
  }
  switch (kind) {
    case Memory::kDevice:
      return 2 * local - visible;
    case Memory::kUpload:
      return -local;
    case Memory::kCoherent:
      return has(VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 1 ? std::optional(-local) : std::nullopt;
    default:
      return 2 * has(VK_MEMORY_PROPERTY_HOST_CACHED_BIT) - local;
  }
}

}  // namespace

std::uint32_t choose_memory_type(const VkPhysicalDeviceMemoryProperties& memory, std::uint32_t allowed,
                                 Memory kind) {
  std::uint32_t best = 0;
  std::optional<int> best_score;
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    const auto points =
        (allowed >> type & 1U) != 0 ? score(memory.memoryTypes[type].propertyFlags, kind) : std::nullopt;
    if (points > best_score) {
      best = type;
      best_score = points;
    }
  }
  if (!best_score) {
    throw Error("the device has no memory type for a storage buffer");
  }
  return best;
}

std::uint64_t available_device_memory(const Adapter& adapter) {
  const std::uint32_t heap =
      adapter.memory.memoryTypes[choose_memory_type(adapter.memory, ~0U, Memory::kDevice)].heapIndex;
  if (!adapter.has(Feature::kMemoryBudget)) {
    return adapter.memory.memoryHeaps[heap].size / 5 * 4;
  }
  VkPhysicalDeviceMemoryBudgetPropertiesEXT budget{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
  VkPhysicalDeviceMemoryProperties2 head{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
                                         .pNext = &budget};
  vkGetPhysicalDeviceMemoryProperties2(adapter.physical, &head);
  return budget.heapBudget[heap] - std::min(budget.heapUsage[heap], budget.heapBudget[heap]);
}

void require_buffer_size(const Adapter& adapter, std::uint64_t bytes) {
  const auto require = [&](const char* name, std::uint64_t limit) {
    require_within(bytes, "a buffer size of", limit, name);
  };
  require("maxStorageBufferRange", adapter.limits().maxStorageBufferRange);
  require("maxMemoryAllocationSize", adapter.maintenance.maxMemoryAllocationSize);
  if (adapter.has(Feature::kMaintenance4)) {
    require("maxBufferSize", adapter.maintenance4.maxBufferSize);
  }
}

}  // namespace vkbench::gpu
