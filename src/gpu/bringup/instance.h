#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <vector>

#include "gpu/bringup/adapter.h"
#include "gpu/bringup/vulkan.h"

namespace vkbench::gpu {

struct InstanceOptions {
  std::optional<std::filesystem::path> driver;  // the manifest of the only driver to load
  bool validate = false;                        // the Khronos layer, with its synchronization checks
};

/// The loader, its drivers and their physical devices. Throws NoDevice if any of the three is missing.
class Instance {
 public:
  explicit Instance(const InstanceOptions& options);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  /// In the loader's order; never empty.
  std::vector<Adapter> adapters() const;

  /// How many warnings and errors the validation layer has printed to standard error.
  int validation_findings() const { return findings_; }

  /// Leaves the instance to the operating system, because one of its devices could not be destroyed.
  void abandon() { abandoned_ = true; }

 private:
  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  std::uint32_t version_ = 0;
  std::string no_driver_;
  std::atomic<int> findings_ = 0;
  bool abandoned_ = false;
};

}  // namespace vkbench::gpu
