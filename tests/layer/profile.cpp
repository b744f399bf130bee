#include "tests/layer/profile.h"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/layer/verdict.h"

namespace vkbench::layer {
namespace {

using nlohmann::json;
using FlagNames = std::map<std::string, VkFlags>;

const FlagNames kSubgroupOperations = {{"basic", VK_SUBGROUP_FEATURE_BASIC_BIT},
                                       {"vote", VK_SUBGROUP_FEATURE_VOTE_BIT},
                                       {"arithmetic", VK_SUBGROUP_FEATURE_ARITHMETIC_BIT},
                                       {"ballot", VK_SUBGROUP_FEATURE_BALLOT_BIT},
                                       {"shuffle", VK_SUBGROUP_FEATURE_SHUFFLE_BIT},
                                       {"shuffle-relative", VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT},
                                       {"clustered", VK_SUBGROUP_FEATURE_CLUSTERED_BIT},
                                       {"quad", VK_SUBGROUP_FEATURE_QUAD_BIT}};
const FlagNames kMemoryFlags = {
    {"device", VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},    {"visible", VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT},
    {"coherent", VK_MEMORY_PROPERTY_HOST_COHERENT_BIT}, {"cached", VK_MEMORY_PROPERTY_HOST_CACHED_BIT},
    {"lazy", VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT},  {"protected", VK_MEMORY_PROPERTY_PROTECTED_BIT}};
const FlagNames kQueueFlags = {{"graphics", VK_QUEUE_GRAPHICS_BIT},
                               {"compute", VK_QUEUE_COMPUTE_BIT},
                               {"transfer", VK_QUEUE_TRANSFER_BIT},
                               {"sparse", VK_QUEUE_SPARSE_BINDING_BIT},
                               {"protected", VK_QUEUE_PROTECTED_BIT}};

VkFlags flags(const json& names, const FlagNames& known) {
  VkFlags result = 0;
  for (const json& name : names) {
    result |= known.at(name);
  }
  return result;
}

template <class T>
void lower(T& host, const json& limit) {
  host = std::min(host, limit.get<T>());
}

std::uint32_t api_version(const json& profile) {
  const std::array<std::uint32_t, 3> parts = profile.at("apiVersion");
  return VK_MAKE_API_VERSION(0, parts[0], parts[1], parts[2]);
}

void copy_text(char* field, const std::string& text) {
  std::snprintf(field, VK_MAX_PHYSICAL_DEVICE_NAME_SIZE, "%s", text.c_str());
}

void read_identity(const json& profile, Traits& traits) {
  copy_text(traits.properties.deviceName, profile.at("deviceName"));
  traits.properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
  traits.properties.apiVersion = api_version(profile);
  traits.properties.vendorID = profile.at("vendorID");
  traits.properties.deviceID = profile.at("deviceID");
  traits.properties.driverVersion = profile.at("driverVersion");
  traits.driver.driverID = profile.at("driverID");
  copy_text(traits.driver.driverName, profile.at("driverName"));
  copy_text(traits.driver.driverInfo, "simulated on " + std::string(traits.driver.driverInfo));
}

void read_limits(const json& limits, Traits& traits) {
  VkPhysicalDeviceLimits& host = traits.properties.limits;
  lower(host.maxComputeWorkGroupInvocations, limits.at("maxComputeWorkGroupInvocations"));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    lower(host.maxComputeWorkGroupSize[axis], limits.at("maxComputeWorkGroupSize").at(axis));
    lower(host.maxComputeWorkGroupCount[axis], limits.at("maxComputeWorkGroupCount"));
  }
  lower(host.maxComputeSharedMemorySize, limits.at("maxComputeSharedMemorySize"));
  lower(host.maxPerStageDescriptorStorageBuffers, limits.at("maxPerStageDescriptorStorageBuffers"));
  lower(host.maxStorageBufferRange, limits.at("maxStorageBufferRange"));
  lower(host.maxPushConstantsSize, limits.at("maxPushConstantsSize"));
  lower(host.maxMemoryAllocationCount, limits.at("maxMemoryAllocationCount"));
  lower(traits.max_allocation, limits.at("maxMemoryAllocationSize"));
  host.minStorageBufferOffsetAlignment = std::max<VkDeviceSize>(host.minStorageBufferOffsetAlignment,
                                                                limits.at("minStorageBufferOffsetAlignment"));
  host.nonCoherentAtomSize = limits.at("nonCoherentAtomSize");
  host.timestampPeriod = limits.at("timestampPeriod");
  host.timestampComputeAndGraphics = host.timestampPeriod > 0 ? VK_TRUE : VK_FALSE;
}

void read_subgroup(const json& subgroup, Traits& traits) {
  traits.subgroup.subgroupSize = subgroup.at("size");
  traits.subgroup.supportedOperations &= flags(subgroup.at("operations"), kSubgroupOperations);
  // A driver without size control leaves that structure as it finds it.
  traits.size_control = {};
  if (subgroup.contains("minSize")) {
    traits.size_control.minSubgroupSize = subgroup.at("minSize");
    traits.size_control.maxSubgroupSize = subgroup.at("maxSize");
    traits.size_control.maxComputeWorkgroupSubgroups = subgroup.at("maxPerWorkgroup");
    traits.size_control.requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT;
  }
}

void read_memory(const json& heaps, const json& types, VkPhysicalDeviceMemoryProperties& memory) {
  const VkDeviceSize host_heap = memory.memoryHeaps[0].size;
  memory = {};
  for (const json& size : heaps) {
    memory.memoryHeaps[memory.memoryHeapCount++].size = std::min<VkDeviceSize>(host_heap, size);
  }
  for (const json& entry : types) {
    const VkMemoryType type{flags(entry.at("flags"), kMemoryFlags), entry.at("heap")};
    memory.memoryTypes[memory.memoryTypeCount++] = type;
    if ((type.propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0) {
      memory.memoryHeaps[type.heapIndex].flags = VK_MEMORY_HEAP_DEVICE_LOCAL_BIT;
    }
  }
}

/// Turns whatever is wrong with the file into one line: exceptions must not cross the loader.
template <class Reader>
auto with_file(const std::string& path, Reader read) {
  try {
    return read(json::parse(std::ifstream(path)));
  } catch (const std::exception& error) {
    misuse("cannot read the profile " + path + ": " + error.what());
  }
}

}  // namespace

Traits read_profile(const std::string& path, const Traits& host) {
  return with_file(path, [&](const json& profile) {
    Traits traits = host;
    read_identity(profile, traits);
    read_limits(profile.at("limits"), traits);
    read_subgroup(profile.at("subgroup"), traits);
    read_memory(profile.at("memoryHeaps"), profile.at("memoryTypes"), traits.memory);
    traits.families.clear();
    for (const json& family : profile.at("queueFamilies")) {
      traits.families.push_back({flags(family.at("flags"), kQueueFlags),
                                 family.at("count"),
                                 family.at("timestampBits"),
                                 {1, 1, 1}});
    }
    traits.features = profile.at("features").get<Names>();
    traits.extensions = profile.at("extensions").get<Names>();
    std::erase_if(traits.extensions,
                  [&](const std::string& name) { return !host.extensions.contains(name); });
    return traits;
  });
}

std::uint32_t read_api_version(const std::string& path) { return with_file(path, api_version); }

}  // namespace vkbench::layer
