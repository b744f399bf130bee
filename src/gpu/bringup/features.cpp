#include "gpu/bringup/features.h"

#include <cstddef>

namespace vkbench::gpu {
namespace {

constexpr std::uint32_t kNotInCore = ~0U;
constexpr std::int32_t kNoStructure = 0;
constexpr std::int32_t kCoreStructure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;

/// An extension, or a part of the core, and the structure that holds its flags.
struct Source {
  const char* extension;
  std::uint32_t core_since;
  std::int32_t structure;
};

constexpr Source kCore{"", VK_API_VERSION_1_0, kCoreStructure};
constexpr Source kStorage16{"", VK_API_VERSION_1_1, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};
constexpr Source kStorage8{"VK_KHR_8bit_storage", VK_API_VERSION_1_2,
                           VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES};
constexpr Source kPointers{"", VK_API_VERSION_1_1,
                           VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VARIABLE_POINTERS_FEATURES};
constexpr Source kScalar{"VK_EXT_scalar_block_layout", VK_API_VERSION_1_2,
                         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES};
constexpr Source kMaintenance{"VK_KHR_maintenance4", VK_API_VERSION_1_3,
                              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES};
constexpr Source kSubgroupTypes{"VK_KHR_shader_subgroup_extended_types", VK_API_VERSION_1_2,
                                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES};
constexpr Source kWideAtomics{"VK_KHR_shader_atomic_int64", VK_API_VERSION_1_2,
                              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES};
constexpr Source kFloatAtomics{"VK_EXT_shader_atomic_float", kNotInCore,
                               VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
constexpr Source kSmallTypes{"VK_KHR_shader_float16_int8", VK_API_VERSION_1_2,
                             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES};
constexpr Source kDot{"VK_KHR_shader_integer_dot_product", VK_API_VERSION_1_3,
                      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES};
constexpr Source kMemoryModel{"VK_KHR_vulkan_memory_model", VK_API_VERSION_1_2,
                              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES};
constexpr Source kSizeControl{"VK_EXT_subgroup_size_control", VK_API_VERSION_1_3,
                              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
constexpr Source kStatistics{"VK_KHR_pipeline_executable_properties", kNotInCore,
                             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
constexpr Source kClock{"VK_KHR_shader_clock", kNotInCore,
                        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR};
constexpr Source kBudget{"VK_EXT_memory_budget", kNotInCore, kNoStructure};
constexpr Source kPortability{"VK_KHR_portability_subset", kNotInCore, kNoStructure};
// These are newer than Debian 12's headers, so their structure types are given by number.
constexpr Source kBfloat16{"VK_KHR_shader_bfloat16", kNotInCore, 1000141000};
constexpr Source kMatrix{"VK_KHR_cooperative_matrix", kNotInCore, 1000506000};
constexpr Source kMatrix2{"VK_NV_cooperative_matrix2", kNotInCore, 1000593000};

struct Entry {
  const char* name;
  Source source;
  std::size_t flag;  // its place among the structure's flags
};

const std::map<Feature, Entry>& table() {
  using Core = VkPhysicalDeviceFeatures;
  static const std::map<Feature, Entry> entries{
      {Feature::kStorage16, {"storageBuffer16BitAccess", kStorage16, 0}},
      {Feature::kStorage8, {"storageBuffer8BitAccess", kStorage8, 0}},
      {Feature::kUniform16, {"uniformAndStorageBuffer16BitAccess", kStorage16, 1}},
      {Feature::kPushConstant16, {"storagePushConstant16", kStorage16, 2}},
      {Feature::kUniform8, {"uniformAndStorageBuffer8BitAccess", kStorage8, 1}},
      {Feature::kPushConstant8, {"storagePushConstant8", kStorage8, 2}},
      {Feature::kVariableBufferPointers, {"variablePointersStorageBuffer", kPointers, 0}},
      {Feature::kVariablePointers, {"variablePointers", kPointers, 1}},
      {Feature::kScalarLayout, {"scalarBlockLayout", kScalar, 0}},
      {Feature::kMaintenance4, {"maintenance4", kMaintenance, 0}},
      {Feature::kExtendedSubgroupTypes, {"shaderSubgroupExtendedTypes", kSubgroupTypes, 0}},
      {Feature::kInt64Atomics, {"shaderBufferInt64Atomics", kWideAtomics, 0}},
      {Feature::kSharedInt64Atomics, {"shaderSharedInt64Atomics", kWideAtomics, 1}},
      {Feature::kFloatAtomicAdd, {"shaderBufferFloat32AtomicAdd", kFloatAtomics, 1}},
      {Feature::kSharedFloatAtomicAdd, {"shaderSharedFloat32AtomicAdd", kFloatAtomics, 5}},
      {Feature::kFloat16, {"shaderFloat16", kSmallTypes, 0}},
      {Feature::kInt8, {"shaderInt8", kSmallTypes, 1}},
      {Feature::kInt16, {"shaderInt16", kCore, offsetof(Core, shaderInt16) / sizeof(VkBool32)}},
      {Feature::kInt64, {"shaderInt64", kCore, offsetof(Core, shaderInt64) / sizeof(VkBool32)}},
      {Feature::kFloat64, {"shaderFloat64", kCore, offsetof(Core, shaderFloat64) / sizeof(VkBool32)}},
      {Feature::kBfloat16, {"shaderBFloat16Type", kBfloat16, 0}},
      {Feature::kBfloat16Matrix, {"shaderBFloat16CooperativeMatrix", kBfloat16, 2}},
      {Feature::kIntegerDotProduct, {"shaderIntegerDotProduct", kDot, 0}},
      {Feature::kMemoryModel, {"vulkanMemoryModel", kMemoryModel, 0}},
      {Feature::kMemoryModelDeviceScope, {"vulkanMemoryModelDeviceScope", kMemoryModel, 1}},
      {Feature::kMatrix, {"cooperativeMatrix", kMatrix, 0}},
      {Feature::kMatrixWorkgroupScope, {"cooperativeMatrixWorkgroupScope", kMatrix2, 0}},
      {Feature::kMatrixFlexibleDimensions, {"cooperativeMatrixFlexibleDimensions", kMatrix2, 1}},
      {Feature::kMatrixTensorAddressing, {"cooperativeMatrixTensorAddressing", kMatrix2, 5}},
      {Feature::kSubgroupSizeControl, {"subgroupSizeControl", kSizeControl, 0}},
      {Feature::kFullSubgroups, {"computeFullSubgroups", kSizeControl, 1}},
      {Feature::kSubgroupClock, {"shaderSubgroupClock", kClock, 0}},
      {Feature::kPipelineStatistics, {"pipelineExecutableInfo", kStatistics, 0}},
      {Feature::kMemoryBudget, {"VK_EXT_memory_budget", kBudget, 0}},
      {Feature::kPortabilitySubset, {"VK_KHR_portability_subset", kPortability, 0}},
  };
  return entries;
}

}  // namespace

std::map<Feature, std::string> feature_names() {
  std::map<Feature, std::string> names;
  for (const auto& [feature, entry] : table()) {
    names[feature] = entry.name;
  }
  return names;
}

FeatureChain::FeatureChain(const std::set<Feature>& features, bool enable) {
  for (const Feature feature : features) {
    const std::int32_t structure = table().at(feature).source.structure;
    if (structure == kNoStructure) {
      continue;
    }
    if (structure != kCoreStructure && !blocks_.contains(structure)) {
      chain(head_, blocks_[structure] = {.sType = static_cast<VkStructureType>(structure)});
    }
    *flag(feature) = enable ? VK_TRUE : VK_FALSE;
  }
}

VkBool32* FeatureChain::flag(Feature feature) {
  const Entry& entry = table().at(feature);
  switch (entry.source.structure) {
    case kNoStructure:
      return nullptr;
    case kCoreStructure:
      return reinterpret_cast<VkBool32*>(&head_.features) + entry.flag;
    default:
      return &blocks_.at(entry.source.structure).flags.at(entry.flag);
  }
}

std::set<Feature> offered_features(VkPhysicalDevice physical, std::uint32_t version,
                                   const std::set<std::string>& extensions) {
  std::set<Feature> features;
  for (const auto& [feature, entry] : table()) {
    if (version >= entry.source.core_since || extensions.contains(entry.source.extension)) {
      features.insert(feature);
    }
  }
  FeatureChain query(features, false);
  vkGetPhysicalDeviceFeatures2(physical, &query.head());
  std::erase_if(features, [&](Feature f) { return query.flag(f) != nullptr && *query.flag(f) == VK_FALSE; });
  // In order: each is dropped without the second. Alone, the memory model would forbid the device-scope
  // atomics that plain GLSL compiles to.
  for (const auto& [feature, needed] : {std::pair{Feature::kMemoryModel, Feature::kMemoryModelDeviceScope},
                                        {Feature::kMatrix, Feature::kMemoryModel},
                                        {Feature::kBfloat16Matrix, Feature::kMatrix},
                                        {Feature::kMatrixWorkgroupScope, Feature::kMatrix},
                                        {Feature::kMatrixFlexibleDimensions, Feature::kMatrix},
                                        {Feature::kMatrixTensorAddressing, Feature::kMatrix}}) {
    if (!features.contains(needed)) {
      features.erase(feature);
    }
  }
  return features;
}

std::vector<const char*> extensions_for(const std::set<Feature>& features,
                                        const std::set<std::string>& offered) {
  std::set<std::string> wanted;
  for (const Feature feature : features) {
    wanted.insert(table().at(feature).source.extension);
  }
  std::vector<const char*> names;
  for (const std::string& name : offered) {
    if (wanted.contains(name)) {
      names.push_back(name.c_str());
    }
  }
  return names;
}

}  // namespace vkbench::gpu
