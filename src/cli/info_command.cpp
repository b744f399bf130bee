#include <iostream>

#include "cli/device_commands.h"
#include "cli/device_flags.h"
#include "cli/outputs.h"
#include "gpu/description.h"
#include "gpu/selection.h"
#include "measure/host.h"
#include "results/json.h"

namespace vkbench::cli {
namespace {

std::vector<Format> info_formats() { return {{"text", ".txt"}, {"json", ".json"}}; }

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
  const Destinations destinations(info_formats(), settings.one("format"), settings.all("output"),
                                  driver_files(settings));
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

Command info_command() {
  return {"info", "Show a device's limits and features", "vkbench info --format json",
          joined({selection_options(), output_options(info_formats())}), show_info};
}

}  // namespace vkbench::cli
