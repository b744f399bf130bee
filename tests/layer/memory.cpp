// Simulated memory types. Where one is not coherent, the host works on a copy that only flush and invalidate
// move.
#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "tests/layer/faults.h"
#include "tests/layer/hooks.h"

namespace vkbench::layer {
namespace {

constexpr std::byte kStale{0xa5};

bool has(const VkMemoryType& type, VkMemoryPropertyFlags flags) { return (type.propertyFlags & flags) != 0; }

VkResult allocate(VkDevice handle, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* allocator,
                  VkDeviceMemory* out) {
  Device& device = device_of(handle);
  Gpu& gpu = *device.gpu;
  const VkDeviceSize size = info->allocationSize;
  require_at_most("the memory type", info->memoryTypeIndex, gpu.shown.memory.memoryTypeCount - 1);
  require_at_most("the allocation size", size, gpu.shown.max_allocation);
  require_at_most("the allocation count", device.allocations + 1, device.limits().maxMemoryAllocationCount);
  const VkMemoryType type = gpu.shown.memory.memoryTypes[info->memoryTypeIndex];
  if (gpu.heap_usage[type.heapIndex] + size > heap_budget(gpu, type.heapIndex) ||
      (static_cast<double>(size) >= fault_value("out_of_memory", "min_size") &&
       fault_strikes("out_of_memory"))) {
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  }
  // A software driver has one type, which is everything at once.
  VkMemoryAllocateInfo host_info = *info;
  host_info.memoryTypeIndex = gpu.profiled ? 0 : info->memoryTypeIndex;
  const VkResult result = device.vkAllocateMemory(handle, &host_info, allocator, out);
  if (result == VK_SUCCESS) {
    device.memories.add(*out) = {.type = type, .size = size};
    gpu.heap_usage[type.heapIndex] += size;
    ++device.allocations;
  }
  return result;
}

void free_memory(VkDevice handle, VkDeviceMemory allocation, const VkAllocationCallbacks* allocator) {
  Device& device = device_of(handle);
  if (allocation != VK_NULL_HANDLE) {
    const Memory& memory = device.memories.at(allocation);
    device.gpu->heap_usage[memory.type.heapIndex] -= memory.size;
    --device.allocations;
    device.memories.erase(allocation);
  }
  device.vkFreeMemory(handle, allocation, allocator);
}

VkResult map(VkDevice handle, VkDeviceMemory allocation, VkDeviceSize offset, VkDeviceSize /*size*/,
             VkMemoryMapFlags flags, void** out) {
  Device& device = device_of(handle);
  Memory& memory = device.memories.at(allocation);
  if (!has(memory.type, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)) {
    violation("memory is mapped that is not host-visible");
  }
  const VkResult result = device.vkMapMemory(handle, allocation, 0, VK_WHOLE_SIZE, flags, out);
  if (result == VK_SUCCESS) {
    memory.real = static_cast<std::byte*>(*out);
    if (!has(memory.type, VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) {
      memory.shadow.resize(memory.size, kStale);
    }
    *out = (memory.shadow.empty() ? memory.real : memory.shadow.data()) + offset;
  }
  return result;
}

/// The size of a flushed or invalidated range, once it has passed the checks.
VkDeviceSize checked_size(const Device& device, const Memory& memory, const VkMappedMemoryRange& range) {
  if (memory.real == nullptr) {
    violation("memory is flushed or invalidated that is not mapped");
  }
  const VkDeviceSize end = range.size == VK_WHOLE_SIZE ? memory.size : range.offset + range.size;
  require_at_most("the end of a mapped range", std::max(end, range.offset), memory.size);
  require_multiple("the offset of a mapped range", range.offset, device.limits().nonCoherentAtomSize);
  if (end != memory.size) {
    require_multiple("the size of a mapped range", range.size, device.limits().nonCoherentAtomSize);
  }
  return end - range.offset;
}

VkResult flush(VkDevice handle, std::uint32_t count, const VkMappedMemoryRange* ranges) {
  Device& device = device_of(handle);
  for (const VkMappedMemoryRange& range : std::span(ranges, count)) {
    Memory& memory = device.memories.at(range.memory);
    const VkDeviceSize size = checked_size(device, memory, range);
    if (!fault_strikes("skip_flush") && !memory.shadow.empty()) {
      std::memcpy(memory.real + range.offset, memory.shadow.data() + range.offset, size);
    }
  }
  return VK_SUCCESS;
}

void corrupt_readback(Device& device, Memory& memory) {
  const std::scoped_lock lock(device.unread_mutex);
  const Copy copy = std::exchange(memory.unread, {});
  const auto size = static_cast<double>(copy.size);
  double byte = fault_value("corrupt", "byte");
  byte += byte < 0 ? size : 0;
  if (0 <= byte && byte < size && size >= fault_value("corrupt", "min_size") && fault_strikes("corrupt")) {
    memory.real[copy.offset + static_cast<VkDeviceSize>(byte)] ^=
        std::byte{1} << static_cast<unsigned>(fault_value("corrupt", "bit"));
  }
}

VkResult invalidate(VkDevice handle, std::uint32_t count, const VkMappedMemoryRange* ranges) {
  Device& device = device_of(handle);
  for (const VkMappedMemoryRange& range : std::span(ranges, count)) {
    Memory& memory = device.memories.at(range.memory);
    const VkDeviceSize size = checked_size(device, memory, range);
    corrupt_readback(device, memory);
    if (!fault_strikes("skip_invalidate") && !memory.shadow.empty()) {
      std::memcpy(memory.shadow.data() + range.offset, memory.real + range.offset, size);
    }
  }
  return VK_SUCCESS;
}

}  // namespace

VkDeviceSize heap_budget(const Gpu& gpu, std::uint32_t heap) {
  return fault_is_set("small_budget")
             ? static_cast<VkDeviceSize>(fault_value("small_budget", "mib") * (1U << 20U))
             : gpu.shown.memory.memoryHeaps[heap].size;
}

Hooks memory_hooks() {
  return {VKBENCH_HOOK(vkAllocateMemory, allocate), VKBENCH_HOOK(vkFreeMemory, free_memory),
          VKBENCH_HOOK(vkMapMemory, map), VKBENCH_HOOK(vkFlushMappedMemoryRanges, flush),
          VKBENCH_HOOK(vkInvalidateMappedMemoryRanges, invalidate)};
}

}  // namespace vkbench::layer
