// Buffers, and the limits on how they reach a shader.
#include <span>

#include "tests/layer/hooks.h"

namespace vkbench::layer {
namespace {

bool is_storage(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

bool holds_buffers(const VkMemoryType& type) {
  return (type.propertyFlags &
          (VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT | VK_MEMORY_PROPERTY_PROTECTED_BIT)) == 0;
}

VkResult create_buffer(VkDevice handle, const VkBufferCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkBuffer* out) {
  Device& device = device_of(handle);
  VkBufferCreateInfo host_info = *info;
  host_info.sharingMode = VK_SHARING_MODE_EXCLUSIVE;  // all families are one on the host
  const VkResult result = device.vkCreateBuffer(handle, &host_info, allocator, out);
  if (result == VK_SUCCESS) {
    device.buffers.add(*out).size = info->size;
  }
  return result;
}

void show_types(const Gpu& gpu, VkMemoryRequirements& requirements) {
  if (gpu.profiled) {
    requirements.memoryTypeBits = 0;
    for (std::uint32_t i = 0; i < gpu.shown.memory.memoryTypeCount; ++i) {
      requirements.memoryTypeBits |= holds_buffers(gpu.shown.memory.memoryTypes[i]) ? 1U << i : 0U;
    }
  }
}

void get_requirements(VkDevice handle, VkBuffer buffer, VkMemoryRequirements* out) {
  const Device& device = device_of(handle);
  device.vkGetBufferMemoryRequirements(handle, buffer, out);
  show_types(*device.gpu, *out);
}

void get_requirements2(VkDevice handle, const VkBufferMemoryRequirementsInfo2* info,
                       VkMemoryRequirements2* out) {
  const Device& device = device_of(handle);
  device.vkGetBufferMemoryRequirements2(handle, info, out);
  show_types(*device.gpu, out->memoryRequirements);
}

VkResult bind_memory(VkDevice handle, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  Device& device = device_of(handle);
  if (!holds_buffers(device.memories.at(memory).type)) {
    violation("a buffer is bound to a memory type that its requirements leave out");
  }
  Buffer& bound = device.buffers.at(buffer);
  bound.memory = memory;
  bound.offset = offset;
  return device.vkBindBufferMemory(handle, buffer, memory, offset);
}

VkResult create_set_layout(VkDevice handle, const VkDescriptorSetLayoutCreateInfo* info,
                           const VkAllocationCallbacks* allocator, VkDescriptorSetLayout* out) {
  Device& device = device_of(handle);
  const VkResult result = device.vkCreateDescriptorSetLayout(handle, info, allocator, out);
  if (result == VK_SUCCESS) {
    std::uint32_t& count = device.storage_buffer_counts.add(*out);
    for (const VkDescriptorSetLayoutBinding& binding : std::span(info->pBindings, info->bindingCount)) {
      count += is_storage(binding.descriptorType) ? binding.descriptorCount : 0;
    }
  }
  return result;
}

VkResult create_pipeline_layout(VkDevice handle, const VkPipelineLayoutCreateInfo* info,
                                const VkAllocationCallbacks* allocator, VkPipelineLayout* out) {
  Device& device = device_of(handle);
  std::uint32_t count = 0;
  for (VkDescriptorSetLayout set : std::span(info->pSetLayouts, info->setLayoutCount)) {
    count += device.storage_buffer_counts.at(set);
  }
  require_at_most("the storage buffer count", count, device.limits().maxPerStageDescriptorStorageBuffers);
  for (const VkPushConstantRange& range :
       std::span(info->pPushConstantRanges, info->pushConstantRangeCount)) {
    require_at_most("the push constant size", range.offset + range.size,
                    device.limits().maxPushConstantsSize);
  }
  return device.vkCreatePipelineLayout(handle, info, allocator, out);
}

void update_sets(VkDevice handle, std::uint32_t write_count, const VkWriteDescriptorSet* writes,
                 std::uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  Device& device = device_of(handle);
  for (const VkWriteDescriptorSet& write : std::span(writes, write_count)) {
    if (!is_storage(write.descriptorType)) {
      continue;
    }
    for (const VkDescriptorBufferInfo& view : std::span(write.pBufferInfo, write.descriptorCount)) {
      const VkDeviceSize range =
          view.range == VK_WHOLE_SIZE ? device.buffers.at(view.buffer).size - view.offset : view.range;
      require_at_most("the storage buffer range", range, device.limits().maxStorageBufferRange);
      require_multiple("the storage buffer offset", view.offset,
                       device.limits().minStorageBufferOffsetAlignment);
    }
  }
  device.vkUpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
}

}  // namespace

Hooks binding_hooks() {
  return {VKBENCH_HOOK(vkCreateBuffer, create_buffer),
          VKBENCH_HOOK(vkGetBufferMemoryRequirements, get_requirements),
          VKBENCH_HOOK(vkGetBufferMemoryRequirements2, get_requirements2),
          VKBENCH_HOOK(vkBindBufferMemory, bind_memory),
          VKBENCH_HOOK(vkCreateDescriptorSetLayout, create_set_layout),
          VKBENCH_HOOK(vkCreatePipelineLayout, create_pipeline_layout),
          VKBENCH_HOOK(vkUpdateDescriptorSets, update_sets)};
}

}  // namespace vkbench::layer
