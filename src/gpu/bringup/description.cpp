#include "gpu/bringup/description.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <type_traits>

#include "gpu/bringup/matrix.h"

namespace vkbench::gpu {
namespace {

class Describer {
 public:
  explicit Describer(const Adapter& adapter) : adapter_(adapter) {}

  std::vector<std::pair<std::string, results::Value>> properties() {
    identity();
    limits();
    subgroups();
    for (const auto& [feature, name] : feature_names()) {
      add("/features/" + name, adapter_.has(feature));
    }
    dot_products();
    matrices();
    memory();
    queues();
    images();
    return properties_;
  }

 private:
  template <typename T>
  void add(const std::string& path, const T& value) {
    if constexpr (std::is_unsigned_v<T> && !std::is_same_v<T, bool>) {
      // Some drivers give 2^64 - 1 for "no limit".
      const std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
      properties_.emplace_back(path, static_cast<std::int64_t>(std::min<std::uint64_t>(value, largest)));
    } else {
      properties_.emplace_back(path, value);
    }
  }

  void identity() {
    const VkPhysicalDeviceProperties& p = adapter_.properties;
    add("/uuid", adapter_.uuid());
    add("/api_version", api_version_text(p.apiVersion));
    add("/driver_id", static_cast<std::uint32_t>(adapter_.driver.driverID));
    add("/driver_info", std::string(adapter_.driver.driverInfo));
    add("/driver_version", driver_version_text(p.vendorID, adapter_.driver.driverID, p.driverVersion));
    add("/driver_version_raw", p.driverVersion);
  }

  void limits() {
    const VkPhysicalDeviceLimits& l = adapter_.limits();
    add("/limits/workgroup_invocations", l.maxComputeWorkGroupInvocations);
    for (int axis = 0; axis < 3; ++axis) {
      add(fmt::format("/limits/workgroup_size/{}", axis), l.maxComputeWorkGroupSize[axis]);
    }
    for (int axis = 0; axis < 3; ++axis) {
      add(fmt::format("/limits/workgroup_count/{}", axis), l.maxComputeWorkGroupCount[axis]);
    }
    add("/limits/shared_memory", l.maxComputeSharedMemorySize);
    add("/limits/storage_buffers", l.maxPerStageDescriptorStorageBuffers);
    add("/limits/storage_buffer_range", l.maxStorageBufferRange);
    add("/limits/storage_buffer_alignment", l.minStorageBufferOffsetAlignment);
    add("/limits/allocation_size", adapter_.maintenance.maxMemoryAllocationSize);
    add("/limits/push_constants", l.maxPushConstantsSize);
    add("/limits/non_coherent_atom", l.nonCoherentAtomSize);
  }

  void subgroups() {
    add("/subgroup/size", adapter_.subgroup.subgroupSize);
    if (adapter_.has(Feature::kSubgroupSizeControl)) {
      add("/subgroup/min_size", adapter_.size_control.minSubgroupSize);
      add("/subgroup/max_size", adapter_.size_control.maxSubgroupSize);
    }
    add("/subgroup/size_can_be_required", adapter_.can_require_subgroup_size());
    add("/subgroup/operations", subgroup_operation_names(adapter_.subgroup_operations()));
  }

  void dot_products() {
    const auto& d = adapter_.dot;
    const std::map<std::string, VkBool32> kinds{
        {"u8x4", d.integerDotProduct4x8BitPackedUnsignedAccelerated},
        {"i8x4", d.integerDotProduct4x8BitPackedSignedAccelerated},
        {"mixed8x4", d.integerDotProduct4x8BitPackedMixedSignednessAccelerated},
        {"u8x4_saturating", d.integerDotProductAccumulatingSaturating4x8BitPackedUnsignedAccelerated},
        {"i8x4_saturating", d.integerDotProductAccumulatingSaturating4x8BitPackedSignedAccelerated},
        {"mixed8x4_saturating",
         d.integerDotProductAccumulatingSaturating4x8BitPackedMixedSignednessAccelerated},
        {"u16", d.integerDotProduct16BitUnsignedAccelerated},
        {"i16", d.integerDotProduct16BitSignedAccelerated}};
    for (const auto& [kind, accelerated] : kinds) {
      add("/accelerated_dot_products/" + kind, accelerated == VK_TRUE);
    }
  }

  void matrices() {
    int index = 0;
    for (const MatrixShape& s : matrix_shapes(adapter_)) {
      add(fmt::format("/matrix_shapes/{}", index++),
          fmt::format("{}x{}x{} {}*{}+{}={}{}", s.m, s.n, s.k, s.a, s.b, s.c, s.result,
                      s.saturating ? " saturating" : ""));
    }
  }

  void memory() {
    const VkPhysicalDeviceMemoryProperties& m = adapter_.memory;
    for (std::uint32_t i = 0; i < m.memoryHeapCount; ++i) {
      add(fmt::format("/memory_heaps/{}/size", i), m.memoryHeaps[i].size);
      add(fmt::format("/memory_heaps/{}/flags", i), flag_names(m.memoryHeaps[i].flags, {"device-local"}));
    }
    for (std::uint32_t i = 0; i < m.memoryTypeCount; ++i) {
      add(fmt::format("/memory_types/{}/heap", i), m.memoryTypes[i].heapIndex);
      add(fmt::format("/memory_types/{}/flags", i),
          flag_names(m.memoryTypes[i].propertyFlags,
                     {"device-local", "host-visible", "host-coherent", "host-cached", "lazy", "protected"}));
    }
  }

  void queues() {
    for (std::size_t i = 0; i < adapter_.families.size(); ++i) {
      const VkQueueFamilyProperties& family = adapter_.families[i];
      add(fmt::format("/queue_families/{}/count", i), family.queueCount);
      add(fmt::format("/queue_families/{}/flags", i),
          flag_names(family.queueFlags, {"graphics", "compute", "transfer", "sparse", "protected"}));
      add(fmt::format("/queue_families/{}/timestamp_bits", i), family.timestampValidBits);
    }
    add("/timestamps/period_ns", static_cast<double>(adapter_.limits().timestampPeriod));
    add("/timestamps/valid_bits", adapter_.families[adapter_.compute_families().front()].timestampValidBits);
  }

  void images() {
    const std::map<std::string, VkFormat> formats{{"r32f", VK_FORMAT_R32_SFLOAT},
                                                  {"rgba16f", VK_FORMAT_R16G16B16A16_SFLOAT},
                                                  {"rgba32f", VK_FORMAT_R32G32B32A32_SFLOAT}};
    for (const auto& [name, format] : formats) {
      VkImageFormatProperties ignored{};
      const VkResult result = vkGetPhysicalDeviceImageFormatProperties(
          adapter_.physical, format, VK_IMAGE_TYPE_3D, VK_IMAGE_TILING_LINEAR, VK_IMAGE_USAGE_STORAGE_BIT, 0,
          &ignored);
      if (result != VK_ERROR_FORMAT_NOT_SUPPORTED) {
        check(result, "vkGetPhysicalDeviceImageFormatProperties");
      }
      add("/linear_3d_storage_images/" + name, result == VK_SUCCESS);
    }
  }

  const Adapter& adapter_;
  std::vector<std::pair<std::string, results::Value>> properties_;
};

}  // namespace

results::Device describe(const Adapter& adapter) {
  return {.name = adapter.name(),
          .vendor_id = adapter.properties.vendorID,
          .device_id = adapter.properties.deviceID,
          .driver = adapter.driver_text(),
          .type = adapter.type(),
          .properties = Describer(adapter).properties()};
}

}  // namespace vkbench::gpu
