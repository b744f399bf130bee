#include "gpu/pipelines/layout.h"

#include <algorithm>

namespace vkbench::gpu {

Signature::Signature(const spirv::Specialized& shader) : push_bytes(shader.push_bytes) {
  for (const spirv::Binding& binding : shader.bindings) {
    slots.push_back(
        {.set = binding.slot.set,
         .binding = binding.slot.binding,
         .type = binding.uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER});
  }
}

std::uint32_t Signature::count(VkDescriptorType type) const {
  return static_cast<std::uint32_t>(
      std::count_if(slots.begin(), slots.end(), [&](const Slot& slot) { return slot.type == type; }));
}

Layout::Layout(Api& api, Signature signature) : signature_(std::move(signature)) {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets(signature_.set_count());
  for (const Signature::Slot& slot : signature_.slots) {
    sets[slot.set].push_back({.binding = slot.binding,
                              .descriptorType = slot.type,
                              .descriptorCount = 1,
                              .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT});
  }
  for (const auto& bindings : sets) {
    const VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                              .pBindings = bindings.data()};
    owned_sets_.emplace_back(api, "vkCreateDescriptorSetLayout", api.vkCreateDescriptorSetLayout, set,
                             api.vkDestroyDescriptorSetLayout);
    sets_.push_back(owned_sets_.back().get());
  }
  const VkPushConstantRange constants{
      .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .offset = 0, .size = signature_.push_bytes};
  const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = signature_.set_count(),
                                          .pSetLayouts = sets_.data(),
                                          .pushConstantRangeCount = constants.size > 0 ? 1U : 0U,
                                          .pPushConstantRanges = &constants};
  layout_ = {api, "vkCreatePipelineLayout", api.vkCreatePipelineLayout, layout, api.vkDestroyPipelineLayout};
}

Descriptors::Descriptors(Api& api, const Layout& layout, const std::vector<VkDescriptorBufferInfo>& buffers)
    : sets_(layout.sets().size()) {
  if (sets_.empty()) {
    return;
  }
  const Signature& signature = layout.signature();
  std::vector<VkDescriptorPoolSize> sizes;
  for (const VkDescriptorType type : {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}) {
    if (signature.count(type) > 0) {
      sizes.push_back({type, signature.count(type)});
    }
  }
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = signature.set_count(),
                                        .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                        .pPoolSizes = sizes.data()};
  pool_ = {api, "vkCreateDescriptorPool", api.vkCreateDescriptorPool, pool, api.vkDestroyDescriptorPool};
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool_.get(),
                                         .descriptorSetCount = signature.set_count(),
                                         .pSetLayouts = layout.sets().data()};
  check(api.vkAllocateDescriptorSets(api.device, &info, sets_.data()), "vkAllocateDescriptorSets");
  for (std::size_t i = 0; i < std::min(buffers.size(), signature.slots.size()); ++i) {
    const Signature::Slot& slot = signature.slots[i];
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets_[slot.set],
                                     .dstBinding = slot.binding,
                                     .descriptorCount = 1,
                                     .descriptorType = slot.type,
                                     .pBufferInfo = &buffers[i]};
    api.vkUpdateDescriptorSets(api.device, 1, &write, 0, nullptr);
  }
}

}  // namespace vkbench::gpu
