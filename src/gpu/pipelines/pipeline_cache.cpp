#include "gpu/pipelines/pipeline_cache.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/error.h"
#include "support/files.h"

namespace vkbench::gpu {
namespace {

/// A cache that has outgrown this is begun afresh.
constexpr std::uint64_t kLargestFile = 128U << 20U;

std::size_t hash(std::string_view bytes) { return std::hash<std::string_view>{}(bytes); }

}  // namespace

PipelineCache::PipelineCache(Api& api, const Adapter& adapter,
                             const std::optional<std::filesystem::path>& folder)
    : api_(api) {
  if (!folder) {
    return;
  }
  const VkPhysicalDeviceProperties& p = adapter.properties;
  identity_ =
      fmt::format("{:x} {:x} {:x} {:02x} {:x}", p.vendorID, p.deviceID, p.driverVersion,
                  fmt::join(p.pipelineCacheUUID, ""), hash(adapter.name() + adapter.driver.driverInfo));
  path_ = *folder / fmt::format("pipelines-{:016x}.bin", hash(identity_));
  const std::string data = load();
  saved_bytes_ = data.size();
  // Some Android drivers crash on a size of zero with a pointer that is not null.
  const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                       .initialDataSize = data.size(),
                                       .pInitialData = data.empty() ? nullptr : data.data()};
  cache_ = {api, "vkCreatePipelineCache", api.vkCreatePipelineCache, info, api.vkDestroyPipelineCache};
}

std::string PipelineCache::seal(std::string_view data) const {
  return fmt::format("vkbench {} {} {:x}\n", identity_, data.size(), hash(data));
}

std::string PipelineCache::load() const {
  try {
    const std::string file = read_file(path_, kLargestFile);
    const std::string data = file.substr(file.find('\n') + 1);
    return file == seal(data) + data ? data : "";
  } catch (const UsageError&) {
    return "";
  }
}

void PipelineCache::save() {
  if (path_.empty()) {
    return;
  }
  std::size_t size = 0;
  if (api_.vkGetPipelineCacheData(api_.device, get(), &size, nullptr) != VK_SUCCESS || size == saved_bytes_) {
    return;
  }
  std::string data(size, '\0');
  if (api_.vkGetPipelineCacheData(api_.device, get(), &size, data.data()) != VK_SUCCESS) {
    return;  // it has grown in between, or memory is short
  }
  data.resize(size);
  saved_bytes_ = size;
  std::error_code unwritable;
  std::filesystem::create_directories(path_.parent_path(), unwritable);
  try {
    write_file(path_, seal(data) + data);
  } catch (const UsageError&) {
    path_.clear();
  }
}

}  // namespace vkbench::gpu
