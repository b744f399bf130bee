// The flags that choose and open a device.
#pragma once

#include <vector>

#include "gpu/device.h"
#include "gpu/instance.h"
#include "support/settings.h"

namespace vkbench::cli {

/// --device and --driver.
std::vector<Option> selection_options();

/// The flags that matter once work runs on the device.
std::vector<Option> work_options();

/// Both.
std::vector<Option> device_options();

/// The manifest of --driver, if any: no output may overwrite it.
std::vector<std::filesystem::path> driver_files(const Settings& settings);

gpu::InstanceOptions parse_instance_options(const Settings& settings);
gpu::DeviceOptions parse_device_options(const Settings& settings);

}  // namespace vkbench::cli
