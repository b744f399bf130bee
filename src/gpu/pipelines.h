#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "gpu/adapter.h"
#include "gpu/kernel.h"
#include "gpu/pipeline_cache.h"
#include "gpu/vulkan.h"

namespace vkbench::gpu {

struct PipelineOptions {
  std::optional<std::filesystem::path> cache_folder;
  std::optional<std::uint32_t> subgroup_size;  // required of every pipeline
  bool statistics = false;                     // have the driver keep statistics and disassembly
};

/// Builds and keeps a device's pipelines. They share one layout: kMaxBuffers buffers and the push constants.
class Pipelines {
 public:
  /// Throws UsageError if the device cannot give what `options` ask.
  Pipelines(Api& api, const Adapter& adapter, const PipelineOptions& options);

  /// Throws Unsupported, naming the limit or the feature, if the device cannot run `kernel`.
  void require_support(const Kernel& kernel) const;
  std::uint32_t widest_workgroup(bool uses_subgroups) const;

  /// Throws Unsupported if the device cannot run `kernel`, and Error if the driver cannot build it.
  VkPipeline get(const Kernel& kernel);

  /// Builds on all cores whichever of `kernels` are new. One that fails does so again in get().
  void prepare(const std::vector<Kernel>& kernels);

  /// The width that kernels with subgroup operations are promised; drivers have been known to run another.
  std::uint32_t subgroup_size() const {
    return options_.subgroup_size.value_or(adapter_.subgroup.subgroupSize);
  }

  VkPipelineLayout layout() const { return layout_.get(); }
  VkDescriptorSetLayout set_layout() const { return set_layout_.get(); }

  void save_cache() { cache_.save(); }

 private:
  bool requires_size(bool uses_subgroups) const;
  Handle<VkPipeline> build(const Kernel& kernel) const;

  Api& api_;
  const Adapter& adapter_;
  PipelineOptions options_;
  PipelineCache cache_;
  Handle<VkDescriptorSetLayout> set_layout_;
  Handle<VkPipelineLayout> layout_;
  std::map<Kernel, Handle<VkPipeline>> built_;
  std::map<Kernel, std::exception_ptr> failed_;
};

}  // namespace vkbench::gpu
