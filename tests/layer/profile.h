// What a device reports, and the profile files that replace it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace vkbench::layer {

using Names = std::set<std::string>;

struct Traits {
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceSubgroupProperties subgroup{};
  VkPhysicalDeviceSubgroupSizeControlProperties size_control{};
  VkPhysicalDeviceDriverProperties driver{};
  VkDeviceSize max_allocation = 0;
  VkPhysicalDeviceMemoryProperties memory{};
  std::vector<VkQueueFamilyProperties> families;
  Names extensions;
  Names features;  // listed only under a profile
};

/// What the profile in `path` reports on top of `host`: nothing is promised that the host cannot do.
Traits read_profile(const std::string& path, const Traits& host);

std::uint32_t read_api_version(const std::string& path);

}  // namespace vkbench::layer
