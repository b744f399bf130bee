#pragma once

#include <exception>
#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "gpu/bringup/adapter.h"
#include "gpu/bringup/vulkan.h"
#include "gpu/pipelines/kernel.h"
#include "gpu/pipelines/layout.h"
#include "gpu/pipelines/pipeline_cache.h"

namespace vkbench::gpu {

struct PipelineOptions {
  std::optional<std::filesystem::path> cache_folder;
  std::optional<std::uint32_t> subgroup_size;  // required of every pipeline
  bool statistics = false;                     // have the driver keep statistics and disassembly
};

struct Pipeline {
  Handle<VkPipeline> handle;
  const Layout* layout;
  std::shared_ptr<const spirv::Specialized> shader;
};

/// Builds and keeps a device's pipelines.
class Pipelines {
 public:
  /// Throws UsageError if the device cannot give what `options` ask.
  Pipelines(Api& api, const Adapter& adapter, const PipelineOptions& options);

  /// Throws Unsupported, naming the limit or the feature, if the device cannot run `kernel`.
  void require_support(const Kernel& kernel) const;
  std::uint32_t widest_workgroup(bool uses_subgroups) const;

  /// Throws Unsupported if the device cannot run `kernel`, and Error if the driver cannot build it.
  const Pipeline& get(const Kernel& kernel);

  /// Builds on all cores whichever of `kernels` are new. Throws as require_support() does; one that the
  /// driver fails on does so again in get().
  void prepare(const std::vector<Kernel>& kernels);

  /// The width that kernels with subgroup operations are promised; drivers have been known to run another.
  std::uint32_t subgroup_size() const {
    return options_.subgroup_size.value_or(adapter_.subgroup.subgroupSize);
  }

  void save_cache() { cache_.save(); }

 private:
  bool requires_size(bool uses_subgroups) const;
  const Layout& layout_for(const spirv::Specialized& shader);
  Pipeline build(const Kernel& kernel, const std::shared_ptr<const spirv::Specialized>& shader,
                 const Layout& layout) const;

  Api& api_;
  const Adapter& adapter_;
  PipelineOptions options_;
  PipelineCache cache_;
  std::map<Signature, Layout> layouts_;
  std::map<Kernel, Pipeline> built_;
  std::map<Kernel, std::exception_ptr> failed_;
};

}  // namespace vkbench::gpu
