#pragma once

#include <optional>
#include <string>

#include "results/record.h"

namespace vkbench::results {

/// Equal for runs on the same device, and fit for a folder's name: "nvidia-h100-80gb-hbm3-10de-2330".
/// Version numbers in the device's name are left out, so that it survives a driver update.
std::string device_key(const std::optional<Device>& device);

}  // namespace vkbench::results
