#include "gpu/pipelines/pipelines.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <exception>
#include <future>
#include <set>
#include <thread>

#include "gpu/pipelines/shaders.h"
#include "support/arithmetic.h"
#include "support/error.h"
#include "support/text.h"

namespace vkbench::gpu {
namespace {

void check_options(const Adapter& adapter, const PipelineOptions& options) {
  if (options.statistics && !adapter.has(Feature::kPipelineStatistics)) {
    throw UsageError("shader statistics need VK_KHR_pipeline_executable_properties, which " + adapter.name() +
                     " lacks");
  }
  if (const auto size = options.subgroup_size) {
    if (!adapter.can_require_subgroup_size()) {
      throw UsageError(
          fmt::format("--subgroup-size needs subgroup size control, which {} lacks; its size is {}",
                      adapter.name(), adapter.subgroup.subgroupSize));
    }
    const std::uint32_t least = adapter.size_control.minSubgroupSize;
    const std::uint32_t most = adapter.size_control.maxSubgroupSize;
    if (*size < least || *size > most || !std::has_single_bit(*size)) {
      throw UsageError(fmt::format("--subgroup-size {}: {} takes the powers of two from {} to {}", *size,
                                   adapter.name(), least, most));
    }
  }
}

/// It saturates, since a user's sides may have any 32 bits.
std::uint64_t invocations_of(const spirv::Specialized& shader) {
  const auto [x, y, z] = shader.local_size;
  return std::min<std::uint64_t>(std::uint64_t{x} * y, ~0U) * z;
}

void require_limits(const Adapter& adapter, const Kernel& kernel, const spirv::Specialized& shader) {
  const std::uint32_t newest = adapter.version >= VK_API_VERSION_1_3   ? 6
                               : adapter.version >= VK_API_VERSION_1_2 ? 5
                                                                       : 3;
  if (const std::uint32_t version = shader.module->minor_version(); version > newest) {
    throw Unsupported(
        fmt::format("{} is SPIR-V 1.{}, and the device takes up to 1.{}; compile it for Vulkan 1.1",
                    kernel.shader, version, newest));
  }
  const VkPhysicalDeviceLimits& limits = adapter.limits();
  require_within(invocations_of(shader), "a workgroup of", limits.maxComputeWorkGroupInvocations,
                 "maxComputeWorkGroupInvocations");
  for (std::size_t axis = 0; axis < shader.local_size.size(); ++axis) {
    require_within(shader.local_size.at(axis), "a workgroup side of", limits.maxComputeWorkGroupSize[axis],
                   "maxComputeWorkGroupSize");
  }
  const Signature signature(shader);
  require_within(signature.set_count(), "a descriptor set count of", limits.maxBoundDescriptorSets,
                 "maxBoundDescriptorSets");
  const std::uint32_t storage = signature.count(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
  const std::uint32_t uniform = signature.count(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
  require_within(storage, "a storage buffer count of", limits.maxPerStageDescriptorStorageBuffers,
                 "maxPerStageDescriptorStorageBuffers");
  require_within(storage, "a storage buffer count of", limits.maxDescriptorSetStorageBuffers,
                 "maxDescriptorSetStorageBuffers");
  require_within(uniform, "a uniform buffer count of", limits.maxPerStageDescriptorUniformBuffers,
                 "maxPerStageDescriptorUniformBuffers");
  require_within(uniform, "a uniform buffer count of", limits.maxDescriptorSetUniformBuffers,
                 "maxDescriptorSetUniformBuffers");
  require_within(storage + uniform, "a buffer count of", limits.maxPerStageResources, "maxPerStageResources");
  require_within(signature.push_bytes, "a push constant size of", limits.maxPushConstantsSize,
                 "maxPushConstantsSize");
}

}  // namespace

Pipelines::Pipelines(Api& api, const Adapter& adapter, const PipelineOptions& options)
    : api_(api),
      adapter_(adapter),
      options_(options),
      // A pipeline that comes from the cache may have no disassembly.
      cache_(api, adapter, options.statistics ? std::nullopt : options.cache_folder) {
  check_options(adapter, options);
}

bool Pipelines::requires_size(bool uses_subgroups) const {
  return (uses_subgroups || options_.subgroup_size) && adapter_.can_require_subgroup_size() &&
         subgroup_size() != 0;
}

std::uint32_t Pipelines::widest_workgroup(bool uses_subgroups) const {
  const std::uint64_t widest = adapter_.widest_workgroup();
  const std::uint64_t by_subgroups =
      std::uint64_t{adapter_.size_control.maxComputeWorkgroupSubgroups} * subgroup_size();
  return static_cast<std::uint32_t>(requires_size(uses_subgroups) ? std::min(widest, by_subgroups) : widest);
}

void Pipelines::require_support(const Kernel& kernel) const {
  for (const Feature feature : kernel.features) {
    if (!adapter_.has(feature)) {
      throw Unsupported("the device lacks " + feature_names().at(feature));
    }
  }
  if (kernel.is_transfer()) {
    return;
  }
  const auto shader = shader_of(kernel);
  require_limits(adapter_, kernel, *shader);
  if (const VkFlags missing = kernel.subgroup_operations & ~adapter_.subgroup_operations(); missing != 0) {
    throw Unsupported("the device lacks subgroup " + subgroup_operation_names(missing));
  }
  const VkPhysicalDeviceLimits& limits = adapter_.limits();

  if (requires_size(kernel.subgroup_operations != 0)) {
    require_within(divide_up(invocations_of(*shader), subgroup_size()), "a subgroup count of",
                   adapter_.size_control.maxComputeWorkgroupSubgroups, "maxComputeWorkgroupSubgroups");
  }
  if (kernel.shared_bytes > limits.maxComputeSharedMemorySize) {
    throw Unsupported(fmt::format("{} of shared memory exceed the device's maxComputeSharedMemorySize of {}",
                                  bytes_text(kernel.shared_bytes),
                                  bytes_text(limits.maxComputeSharedMemorySize)));
  }
}

const Pipeline& Pipelines::get(const Kernel& kernel) {
  if (!built_.contains(kernel)) {
    prepare({kernel});
  }
  if (auto failure = failed_.extract(kernel)) {
    std::rethrow_exception(failure.mapped());
  }
  return built_.at(kernel);
}

void Pipelines::prepare(const std::vector<Kernel>& kernels) {
  const std::set<Kernel> distinct(kernels.begin(), kernels.end());
  std::vector<Kernel> fresh(distinct.begin(), distinct.end());
  std::erase_if(fresh, [&](const Kernel& kernel) {
    return kernel.is_transfer() || built_.contains(kernel) || failed_.contains(kernel);
  });
  std::ranges::for_each(fresh, [&](const Kernel& kernel) { require_support(kernel); });
  // The longest first, so that no core is left with one at the end.
  std::ranges::stable_sort(fresh, std::greater(),
                           [](const Kernel& kernel) { return shader_of(kernel)->module->code.size(); });
  std::vector<std::packaged_task<Pipeline()>> builds;
  builds.reserve(fresh.size());
  for (const Kernel& kernel : fresh) {
    const auto shader = shader_of(kernel);
    builds.emplace_back(
        [this, &kernel, shader, &layout = layout_for(*shader)] { return build(kernel, shader, layout); });
  }
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < builds.size(); i = next++) {
      builds[i]();
    }
  };
  std::vector<std::future<void>> workers;
  while (workers.size() <
         std::min<std::size_t>(builds.size(), std::max(1U, std::thread::hardware_concurrency()))) {
    workers.push_back(std::async(std::launch::async, work));
  }
  workers.clear();  // waits for them
  auto result = builds.begin();
  for (const Kernel& kernel : fresh) {
    try {
      built_.emplace(kernel, (result++)->get_future().get());
    } catch (const std::runtime_error&) {
      failed_.emplace(kernel, std::current_exception());
    }
  }
}

const Layout& Pipelines::layout_for(const spirv::Specialized& shader) {
  const Signature signature(shader);
  return layouts_.try_emplace(signature, api_, signature).first->second;
}

Pipeline Pipelines::build(const Kernel& kernel, const std::shared_ptr<const spirv::Specialized>& shader,
                          const Layout& layout) const {
  const std::span<const std::uint32_t> code = shader->module->code;
  const VkShaderModuleCreateInfo source{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = code.size_bytes(),
                                        .pCode = code.data()};
  const Handle<VkShaderModule> module(api_, "vkCreateShaderModule", api_.vkCreateShaderModule, source,
                                      api_.vkDestroyShaderModule);

  std::vector<std::byte> values;
  std::vector<VkSpecializationMapEntry> entries;
  for (const auto& [id, bytes] : shader->constants) {
    entries.push_back(
        {.constantID = id, .offset = static_cast<std::uint32_t>(values.size()), .size = bytes.size()});
    values.insert(values.end(), bytes.begin(), bytes.end());
  }
  const VkSpecializationInfo specialization{.mapEntryCount = static_cast<std::uint32_t>(entries.size()),
                                            .pMapEntries = entries.data(),
                                            .dataSize = values.size(),
                                            .pData = values.data()};

  VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                   .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                             .module = module.get(),
                                             .pName = shader->module->entry_point.c_str(),
                                             .pSpecializationInfo = &specialization},
                                   .layout = layout.get()};
  if (options_.statistics) {
    info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                 VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
  }

  // Without a required size and full subgroups, a driver may run fewer lanes than gl_SubgroupSize says.
  const std::uint32_t width = subgroup_size();
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = width};
  const bool uses_subgroups = kernel.subgroup_operations != 0 && width != 0;
  if (requires_size(uses_subgroups)) {
    chain(info.stage, required);
  }
  if (uses_subgroups && adapter_.has(Feature::kFullSubgroups) && kernel.local_size % width == 0) {
    info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  }

  VkPipeline pipeline = VK_NULL_HANDLE;
  check(api_.vkCreateComputePipelines(api_.device, cache_.get(), 1, &info, nullptr, &pipeline),
        ("vkCreateComputePipelines for " + kernel.shader).c_str());
  return {.handle = {api_, pipeline, api_.vkDestroyPipeline}, .layout = &layout, .shader = shader};
}

}  // namespace vkbench::gpu
