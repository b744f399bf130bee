#include "gpu/pipelines/user_kernel.h"

#include <fmt/format.h>

#include "support/error.h"

namespace vkbench::gpu {
namespace {

struct Requirement {
  std::vector<Feature> features;
  VkSubgroupFeatureFlags subgroup_operations = 0;
};

/// By the name of a capability or an extension.
const std::map<std::string, Requirement>& requirements() {
  using enum Feature;
  static const std::map<std::string, Requirement> table{
      {"Shader", {}},
      {"Matrix", {}},
      {"Float16", {{kFloat16}}},
      {"Float64", {{kFloat64}}},
      {"Int8", {{kInt8}}},
      {"Int16", {{kInt16}}},
      {"Int64", {{kInt64}}},
      {"Int64Atomics", {{kInt64Atomics, kSharedInt64Atomics}}},
      {"AtomicFloat32AddEXT", {{kFloatAtomicAdd, kSharedFloatAtomicAdd}}},
      {"StorageBuffer16BitAccess", {{kStorage16}}},
      {"UniformAndStorageBuffer16BitAccess", {{kUniform16}}},
      {"StoragePushConstant16", {{kPushConstant16}}},
      {"StorageBuffer8BitAccess", {{kStorage8}}},
      {"UniformAndStorageBuffer8BitAccess", {{kUniform8}}},
      {"StoragePushConstant8", {{kPushConstant8}}},
      {"VariablePointersStorageBuffer", {{kVariableBufferPointers}}},
      {"VariablePointers", {{kVariablePointers}}},
      {"VulkanMemoryModel", {{kMemoryModel}}},
      {"VulkanMemoryModelDeviceScope", {{kMemoryModelDeviceScope}}},
      {"DotProduct", {{kIntegerDotProduct}}},
      {"DotProductInputAll", {{kIntegerDotProduct}}},
      {"DotProductInput4x8Bit", {{kIntegerDotProduct}}},
      {"DotProductInput4x8BitPacked", {{kIntegerDotProduct}}},
      {"CooperativeMatrixKHR", {{kMatrix}, VK_SUBGROUP_FEATURE_BASIC_BIT}},
      {"GroupNonUniform", {{}, VK_SUBGROUP_FEATURE_BASIC_BIT}},
      {"GroupNonUniformVote", {{}, VK_SUBGROUP_FEATURE_VOTE_BIT}},
      {"GroupNonUniformArithmetic", {{}, VK_SUBGROUP_FEATURE_ARITHMETIC_BIT}},
      {"GroupNonUniformBallot", {{}, VK_SUBGROUP_FEATURE_BALLOT_BIT}},
      {"GroupNonUniformShuffle", {{}, VK_SUBGROUP_FEATURE_SHUFFLE_BIT}},
      {"GroupNonUniformShuffleRelative", {{}, VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT}},
      {"GroupNonUniformClustered", {{}, VK_SUBGROUP_FEATURE_CLUSTERED_BIT}},
      {"GroupNonUniformQuad", {{}, VK_SUBGROUP_FEATURE_QUAD_BIT}},
      {"SPV_KHR_storage_buffer_storage_class", {}},
      {"SPV_KHR_variable_pointers", {}},
      {"SPV_KHR_16bit_storage", {}},
      {"SPV_KHR_8bit_storage", {}},
      {"SPV_KHR_vulkan_memory_model", {}},
      {"SPV_KHR_integer_dot_product", {}},
      {"SPV_KHR_cooperative_matrix", {}},
      {"SPV_EXT_shader_atomic_float_add", {}}};
  return table;
}

}  // namespace

Kernel user_kernel(const std::shared_ptr<const spirv::Specialized>& shader) {
  const spirv::Module& module = *shader->module;
  Kernel kernel{.shader = module.files.front().filename().string(),
                .local_size = shader->local_size[0],
                .shared_bytes = shader->shared_bytes,
                .user = shader};
  for (const auto* names : {&module.capabilities, &module.extensions}) {
    for (const std::string& name : *names) {
      if (!requirements().contains(name)) {
        throw Unsupported(fmt::format("{} uses {}, which vkbench does not enable", kernel.shader, name));
      }
      const Requirement& requirement = requirements().at(name);
      kernel.features.insert(kernel.features.end(), requirement.features.begin(), requirement.features.end());
      kernel.subgroup_operations |= requirement.subgroup_operations;
    }
  }
  for (const auto& [needed, feature] :
       {std::pair{module.needs_scalar_layout, Feature::kScalarLayout},
        {module.has_local_size_id, Feature::kMaintenance4},
        {module.has_extended_subgroup_types, Feature::kExtendedSubgroupTypes}}) {
    if (needed) {
      kernel.features.push_back(feature);
    }
  }
  return kernel;
}

}  // namespace vkbench::gpu
