#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "gpu/bringup/adapter.h"
#include "gpu/bringup/vulkan.h"

namespace vkbench::gpu {

/// A VkPipelineCache kept in a file, one for each device and driver. Drivers crash on damaged data, so the
/// file starts with a line that gives the driver's identity and the data's length and hash, and the data
/// is used only if that line is exactly right. A cache that cannot be read or written only costs time.
class PipelineCache {
 public:
  /// Without a folder there is no cache.
  PipelineCache(Api& api, const Adapter& adapter, const std::optional<std::filesystem::path>& folder);

  VkPipelineCache get() const { return cache_.get(); }

  /// Replaces the file atomically, so that of two concurrent runs the later one wins.
  void save();

 private:
  std::string seal(std::string_view data) const;
  std::string load() const;

  Api& api_;
  std::string identity_;
  std::filesystem::path path_;
  std::size_t saved_bytes_ = 0;
  Handle<VkPipelineCache> cache_;
};

}  // namespace vkbench::gpu
