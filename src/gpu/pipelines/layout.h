#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "gpu/bringup/vulkan.h"
#include "gpu/pipelines/kernel.h"

namespace vkbench::gpu {

/// Where a kernel takes its buffers and push constants. All built-in kernels have the same.
struct Signature {
  struct Slot {
    std::uint32_t set;
    std::uint32_t binding;
    VkDescriptorType type;

    bool operator<(const Slot& other) const {
      return std::tie(set, binding, type) < std::tie(other.set, other.binding, other.type);
    }
  };

  explicit Signature(const spirv::Specialized& shader);

  bool operator<(const Signature& other) const {
    return push_bytes != other.push_bytes ? push_bytes < other.push_bytes : slots < other.slots;
  }

  std::uint32_t set_count() const { return slots.empty() ? 0 : slots.back().set + 1; }
  std::uint32_t count(VkDescriptorType type) const;

  std::vector<Slot> slots;  // in order
  std::uint32_t push_bytes;
};

class Layout {
 public:
  Layout(Api& api, Signature signature);

  VkPipelineLayout get() const { return layout_.get(); }
  const Signature& signature() const { return signature_; }
  std::span<const VkDescriptorSetLayout> sets() const { return sets_; }

 private:
  Signature signature_;
  std::vector<Handle<VkDescriptorSetLayout>> owned_sets_;
  std::vector<VkDescriptorSetLayout> sets_;
  Handle<VkPipelineLayout> layout_;
};

/// The descriptor sets that put `buffers` in a layout's slots, in order.
class Descriptors {
 public:
  Descriptors(Api& api, const Layout& layout, const std::vector<VkDescriptorBufferInfo>& buffers);

  std::span<const VkDescriptorSet> sets() const { return sets_; }

 private:
  Handle<VkDescriptorPool> pool_;
  std::vector<VkDescriptorSet> sets_;
};

}  // namespace vkbench::gpu
