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

constexpr Source kCore{.extension = "", .core_since = VK_API_VERSION_1_0, .structure = kCoreStructure};
constexpr Source kStorage16{.extension = "",
                            .core_since = VK_API_VERSION_1_1,
                            .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};
constexpr Source kStorage8{.extension = "VK_KHR_8bit_storage",
                           .core_since = VK_API_VERSION_1_2,
                           .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES};
constexpr Source kPointers{.extension = "",
                           .core_since = VK_API_VERSION_1_1,
                           .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VARIABLE_POINTERS_FEATURES};
constexpr Source kScalar{.extension = "VK_EXT_scalar_block_layout",
                         .core_since = VK_API_VERSION_1_2,
                         .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES};
constexpr Source kMaintenance{.extension = "VK_KHR_maintenance4",
                              .core_since = VK_API_VERSION_1_3,
                              .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES};
constexpr Source kSubgroupTypes{
    .extension = "VK_KHR_shader_subgroup_extended_types",
    .core_since = VK_API_VERSION_1_2,
    .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES};
constexpr Source kWideAtomics{.extension = "VK_KHR_shader_atomic_int64",
                              .core_since = VK_API_VERSION_1_2,
                              .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES};
constexpr Source kFloatAtomics{
    .extension = "VK_EXT_shader_atomic_float",
    .core_since = kNotInCore,
    .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
constexpr Source kSmallTypes{.extension = "VK_KHR_shader_float16_int8",
                             .core_since = VK_API_VERSION_1_2,
                             .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES};
constexpr Source kDot{.extension = "VK_KHR_shader_integer_dot_product",
                      .core_since = VK_API_VERSION_1_3,
                      .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES};
constexpr Source kMemoryModel{.extension = "VK_KHR_vulkan_memory_model",
                              .core_since = VK_API_VERSION_1_2,
                              .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES};
constexpr Source kSizeControl{.extension = "VK_EXT_subgroup_size_control",
                              .core_since = VK_API_VERSION_1_3,
                              .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
constexpr Source kStatistics{
    .extension = "VK_KHR_pipeline_executable_properties",
    .core_since = kNotInCore,
    .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
constexpr Source kClock{.extension = "VK_KHR_shader_clock",
                        .core_since = kNotInCore,
                        .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR};
constexpr Source kBudget{
    .extension = "VK_EXT_memory_budget", .core_since = kNotInCore, .structure = kNoStructure};
constexpr Source kPortability{
    .extension = "VK_KHR_portability_subset", .core_since = kNotInCore, .structure = kNoStructure};
// These are newer than Debian 12's headers, so their structure types are given by number.
constexpr Source kBfloat16{
    .extension = "VK_KHR_shader_bfloat16", .core_since = kNotInCore, .structure = 1000141000};
constexpr Source kMatrix{
    .extension = "VK_KHR_cooperative_matrix", .core_since = kNotInCore, .structure = 1000506000};
constexpr Source kMatrix2{
    .extension = "VK_NV_cooperative_matrix2", .core_since = kNotInCore, .structure = 1000593000};

struct Entry {
  const char* name;
  Source source;
  std::size_t flag;  // its place among the structure's flags
};

const std::map<Feature, Entry>& table() {
  using Core = VkPhysicalDeviceFeatures;
  static const std::map<Feature, Entry> entries{
      {Feature::kStorage16, {.name = "storageBuffer16BitAccess", .source = kStorage16, .flag = 0}},
      {Feature::kStorage8, {.name = "storageBuffer8BitAccess", .source = kStorage8, .flag = 0}},
      {Feature::kUniform16, {.name = "uniformAndStorageBuffer16BitAccess", .source = kStorage16, .flag = 1}},
      {Feature::kPushConstant16, {.name = "storagePushConstant16", .source = kStorage16, .flag = 2}},
      {Feature::kUniform8, {.name = "uniformAndStorageBuffer8BitAccess", .source = kStorage8, .flag = 1}},
      {Feature::kPushConstant8, {.name = "storagePushConstant8", .source = kStorage8, .flag = 2}},
      {Feature::kVariableBufferPointers,
       {.name = "variablePointersStorageBuffer", .source = kPointers, .flag = 0}},
      {Feature::kVariablePointers, {.name = "variablePointers", .source = kPointers, .flag = 1}},
      {Feature::kScalarLayout, {.name = "scalarBlockLayout", .source = kScalar, .flag = 0}},
      {Feature::kMaintenance4, {.name = "maintenance4", .source = kMaintenance, .flag = 0}},
      {Feature::kExtendedSubgroupTypes,
       {.name = "shaderSubgroupExtendedTypes", .source = kSubgroupTypes, .flag = 0}},
      {Feature::kInt64Atomics, {.name = "shaderBufferInt64Atomics", .source = kWideAtomics, .flag = 0}},
      {Feature::kSharedInt64Atomics, {.name = "shaderSharedInt64Atomics", .source = kWideAtomics, .flag = 1}},
      {Feature::kFloatAtomicAdd,
       {.name = "shaderBufferFloat32AtomicAdd", .source = kFloatAtomics, .flag = 1}},
      {Feature::kSharedFloatAtomicAdd,
       {.name = "shaderSharedFloat32AtomicAdd", .source = kFloatAtomics, .flag = 5}},
      {Feature::kFloat16, {.name = "shaderFloat16", .source = kSmallTypes, .flag = 0}},
      {Feature::kInt8, {.name = "shaderInt8", .source = kSmallTypes, .flag = 1}},
      {Feature::kInt16,
       {.name = "shaderInt16", .source = kCore, .flag = offsetof(Core, shaderInt16) / sizeof(VkBool32)}},
      {Feature::kInt64,
       {.name = "shaderInt64", .source = kCore, .flag = offsetof(Core, shaderInt64) / sizeof(VkBool32)}},
      {Feature::kFloat64,
       {.name = "shaderFloat64", .source = kCore, .flag = offsetof(Core, shaderFloat64) / sizeof(VkBool32)}},
      {Feature::kBfloat16, {.name = "shaderBFloat16Type", .source = kBfloat16, .flag = 0}},
      {Feature::kBfloat16Matrix, {.name = "shaderBFloat16CooperativeMatrix", .source = kBfloat16, .flag = 2}},
      {Feature::kIntegerDotProduct, {.name = "shaderIntegerDotProduct", .source = kDot, .flag = 0}},
      {Feature::kMemoryModel, {.name = "vulkanMemoryModel", .source = kMemoryModel, .flag = 0}},
      {Feature::kMemoryModelDeviceScope,
       {.name = "vulkanMemoryModelDeviceScope", .source = kMemoryModel, .flag = 1}},
      {Feature::kMatrix, {.name = "cooperativeMatrix", .source = kMatrix, .flag = 0}},
      {Feature::kMatrixWorkgroupScope,
       {.name = "cooperativeMatrixWorkgroupScope", .source = kMatrix2, .flag = 0}},
      {Feature::kMatrixFlexibleDimensions,
       {.name = "cooperativeMatrixFlexibleDimensions", .source = kMatrix2, .flag = 1}},
      {Feature::kMatrixTensorAddressing,
       {.name = "cooperativeMatrixTensorAddressing", .source = kMatrix2, .flag = 5}},
      {Feature::kSubgroupSizeControl, {.name = "subgroupSizeControl", .source = kSizeControl, .flag = 0}},
      {Feature::kFullSubgroups, {.name = "computeFullSubgroups", .source = kSizeControl, .flag = 1}},
      {Feature::kSubgroupClock, {.name = "shaderSubgroupClock", .source = kClock, .flag = 0}},
      {Feature::kPipelineStatistics, {.name = "pipelineExecutableInfo", .source = kStatistics, .flag = 0}},
      {Feature::kMemoryBudget, {.name = "VK_EXT_memory_budget", .source = kBudget, .flag = 0}},
      {Feature::kPortabilitySubset, {.name = "VK_KHR_portability_subset", .source = kPortability, .flag = 0}},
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
