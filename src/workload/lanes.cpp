#include "workload/lanes.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "support/error.h"

namespace vkbench {

Lanes::Lanes(gpu::Device& device, VkSubgroupFeatureFlags operation)
    : operation_(operation), reported_(device.pipelines().subgroup_size()) {
  if ((operation & ~device.adapter().subgroup_operations()) != 0) {
    obstacle_ = "the device lacks subgroup " + gpu::subgroup_operation_names(operation);
  } else if (operation != 0) {
    native_ = device.subgroup_width();
    obstacle_ = native_ == 0 ? "the device's subgroups are not runs of consecutive invocations" : "";
  }
}

gpu::Kernel Lanes::kernel(Plan& plan, const std::string& shader, std::uint32_t local_size,
                          std::vector<std::uint32_t> constants, std::uint64_t shared_bytes) const {
  const std::uint32_t lanes = operation_ == 0 ? 1 : plan.tuning.at("lanes");
  if (lanes > local_size) {
    throw Unsupported(fmt::format("a local_size of {} is less than {} lanes", local_size, lanes));
  }
  constants.insert(constants.begin(), lanes);
  gpu::Kernel kernel{
      .shader = shader, .local_size = local_size, .constants = constants, .shared_bytes = shared_bytes};
  if (lanes == native_) {
    kernel.shader += "." + gpu::subgroup_operation_names(operation_);
    kernel.subgroup_operations = operation_;
    if (native_ != reported_) {
      plan.fallbacks = {fmt::format("subgroups of {}, though the driver reports {}", native_, reported_)};
    }
  } else if (lanes == 1) {
    kernel.shader += ".single";
    if (operation_ != 0) {
      plan.fallbacks = {"shared memory in place of subgroups"};
    }
  } else {
    kernel.shader += ".emulated";
    kernel.shared_bytes += std::uint64_t{4} * local_size;
    plan.fallbacks = {fmt::format("emulated subgroups of {}", lanes)};
  }
  return kernel;
}

std::uint32_t fit_local_size(gpu::Device& device, std::uint64_t wanted, bool uses_subgroups) {
  const auto widest = std::min<std::uint64_t>(wanted, device.pipelines().widest_workgroup(uses_subgroups));
  return static_cast<std::uint32_t>(std::bit_floor(widest));
}

}  // namespace vkbench
