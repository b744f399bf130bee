#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "gpu/bringup/vulkan.h"

namespace vkbench::gpu {

/// The optional features that vkbench enables where they are offered.
enum class Feature {
  kStorage16,
  kUniform16,
  kPushConstant16,
  kStorage8,
  kUniform8,
  kPushConstant8,
  kVariableBufferPointers,
  kVariablePointers,
  kScalarLayout,
  kMaintenance4,
  kExtendedSubgroupTypes,
  kInt64Atomics,
  kSharedInt64Atomics,
  kFloatAtomicAdd,
  kSharedFloatAtomicAdd,
  kFloat16,
  kInt8,
  kInt16,
  kInt64,
  kFloat64,
  kBfloat16,
  kBfloat16Matrix,
  kIntegerDotProduct,
  kMemoryModel,
  kMemoryModelDeviceScope,
  kMatrix,
  kMatrixWorkgroupScope,
  kMatrixFlexibleDimensions,
  kMatrixTensorAddressing,
  kSubgroupSizeControl,
  kFullSubgroups,
  kSubgroupClock,
  kPipelineStatistics,
  kMemoryBudget,
  kPortabilitySubset,
};

/// Each feature with its name in the Vulkan specification.
std::map<Feature, std::string> feature_names();

/// `version` is the lower of the instance's and the device's.
std::set<Feature> offered_features(VkPhysicalDevice physical, std::uint32_t version,
                                   const std::set<std::string>& extensions);

/// The structures that query features or enable them.
class FeatureChain {
 public:
  /// Links the structures of these features, and turns the features on if `enable` is set.
  FeatureChain(const std::set<Feature>& features, bool enable);
  FeatureChain(const FeatureChain&) = delete;
  FeatureChain& operator=(const FeatureChain&) = delete;

  VkPhysicalDeviceFeatures2& head() { return head_; }

  /// Null for a feature that is only an extension.
  VkBool32* flag(Feature feature);

 private:
  // Every feature structure is this header and a run of flags, so one shape serves for them all,
  // those that are newer than the installed headers included.
  struct Block {
    VkStructureType sType;
    void* pNext;
    std::array<VkBool32, 16> flags;
  };

  VkPhysicalDeviceFeatures2 head_{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  std::map<std::int32_t, Block> blocks_;
};

/// The device extensions to enable for `features`, among those offered.
std::vector<const char*> extensions_for(const std::set<Feature>& features,
                                        const std::set<std::string>& offered);

}  // namespace vkbench::gpu
