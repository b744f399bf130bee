// devices and info.
#include <fmt/format.h>

#include <iostream>

#include "cli/commands.h"
#include "cli/flags.h"
#include "gpu/bringup/description.h"
#include "gpu/bringup/selection.h"
#include "measure/instruments/host.h"
#include "results/json.h"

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

std::vector<app::Format> info_formats() { return {{"text", ".txt"}, {"json", ".json"}}; }

/// A heading for each top-level group of properties, and a line for each value.
std::string to_text(const results::Host& host, const results::Device& device) {
  constexpr std::size_t kKeyWidth = 36;
  std::string text;
  std::string heading;
  const auto add = [&](const std::string& group, const std::string& key, const std::string& value) {
    if (std::exchange(heading, group) != group) {
      text += (text.empty() ? "" : "\n") + group + "\n";
    }
    text += "  " + key + std::string(kKeyWidth - std::min(key.size(), kKeyWidth - 1), ' ') + value + "\n";
  };
  add("device", "name", device.name);
  add("device", "type", device.type);
  add("device", "driver", device.driver);
  add("device", "vendor_id", std::to_string(device.vendor_id));
  add("device", "device_id", std::to_string(device.device_id));
  for (const auto& [path, value] : device.properties) {
    const std::size_t slash = path.find('/', 1);
    const bool grouped = slash != std::string::npos;
    add(grouped ? path.substr(1, slash - 1) : "device", path.substr(grouped ? slash + 1 : 1),
        results::to_string(value));
  }
  add("host", "os", host.os);
  add("host", "cpu", host.cpu);
  add("host", "threads", std::to_string(host.threads));
  add("host", "model", host.model);
  return text;
}

ExitCode show_info(const Settings& settings) {
  const std::vector<std::string> driver = settings.all("driver");
  const app::Destinations destinations(info_formats(), parse_output(settings),
                                       {driver.begin(), driver.end()});
  const gpu::Instance instance(parse_instance_options(settings));
  const results::Device device =
      gpu::describe(gpu::choose_adapter(instance.adapters(), settings.one("device").value_or("")));
  const results::Host host = measure::describe_host();
  destinations.finish(
      [&](const std::string& format, std::ostream& out) {
        out << (format == "json" ? results::to_json(host, device) : to_text(host, device));
      },
      std::cout);
  return ExitCode::kDone;
}

}  // namespace

std::vector<Command> device_commands() {
  return {{.name = "devices",
           .summary = "List the devices, and which one a run would use",
           .example = "vkbench devices -d nvidia",
           .options = selection_options(),
           .run = list_devices},
          {.name = "info",
           .summary = "Show a device's limits and features",
           .example = "vkbench info --format json",
           .options = joined<Option>({selection_options(), output_options(info_formats())}),
           .run = show_info}};
}

}  // namespace vkbench::cli
