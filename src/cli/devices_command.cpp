#include <fmt/format.h>

#include <iostream>

#include "cli/device_commands.h"
#include "cli/device_flags.h"
#include "gpu/selection.h"

namespace vkbench::cli {
namespace {

ExitCode list_devices(const Settings& settings) {
  const gpu::Instance instance(parse_instance_options(settings));
  const std::vector<gpu::Adapter> adapters = instance.adapters();
  const std::string wanted = settings.one("device").value_or("");
  const gpu::Selection selection = gpu::select_adapter(adapters, wanted);
  for (std::size_t i = 0; i < adapters.size(); ++i) {
    const gpu::Adapter& adapter = adapters[i];
    std::cout << fmt::format("{}: {}\n   {} device, Vulkan {}, driver {}\n   {:04x}:{:04x}, UUID {}\n   {}\n",
                             i, adapter.name(), adapter.type(),
                             gpu::api_version_text(adapter.properties.apiVersion), adapter.driver_text(),
                             adapter.properties.vendorID, adapter.properties.deviceID, adapter.uuid(),
                             selection.chosen == i ? "selected" : "passed over: " + selection.passed_over[i]);
  }
  gpu::choose_adapter(adapters, wanted);  // throws if a run would
  return ExitCode::kDone;
}

}  // namespace

Command devices_command() {
  return {"devices", "List the devices, and which one a run would use", "vkbench devices -d nvidia",
          selection_options(), list_devices};
}

}  // namespace vkbench::cli
