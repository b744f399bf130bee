#include "cli/device_flags.h"

#include <cstdlib>

#include "cli/command.h"
#include "support/files.h"
#include "support/numbers.h"
#include "support/text.h"

namespace vkbench::cli {
namespace {

using Kind = Option::Kind;
namespace fs = std::filesystem;

std::optional<fs::path> user_cache_folder() {
#ifdef __APPLE__
  constexpr const char* kUnderHome = "Library/Caches";
#else
  constexpr const char* kUnderHome = ".cache";
#endif
  for (const auto& [variable, below] :
       {std::pair{"XDG_CACHE_HOME", ""}, {"LOCALAPPDATA", ""}, {"HOME", kUnderHome}}) {
    if (const char* value = std::getenv(variable); value != nullptr && fs::path(value).is_absolute()) {
      return fs::path(value) / below / "vkbench";
    }
  }
  return std::nullopt;
}

std::optional<fs::path> cache_folder(const Settings& settings) {
  const auto given = settings.one("pipeline-cache");
  if (!given) {
    return user_cache_folder();
  }
  if (lower_case(*given) == "off") {
    return std::nullopt;
  }
  prepare_folder(*given);
  return *given;
}

}  // namespace

std::vector<Option> selection_options() {
  return {{"device", Kind::kValue, "DEVICE", "Index, part of the name, UUID or vendor:device in hex", "-d",
           "VKBENCH_DEVICE"},
          {"driver", Kind::kValue, "MANIFEST", "Use this driver and no other"}};
}

std::vector<Option> work_options() {
  return {{"validate", Kind::kSwitch, "", "Run under the Khronos validation layer"},
          {"subgroup-size", Kind::kValue, "N", "Require this subgroup size of every pipeline"},
          {"pipeline-cache", Kind::kValue, "DIR|off", "Default: vkbench in the user's cache folder"},
          {"shader-stats", Kind::kSwitch, "", "Record the driver's statistics of each pipeline"},
          {"disassembly", Kind::kValue, "DIR", "The same, and save each pipeline's disassembly there"},
          {"timeout", Kind::kValue, "SECONDS", "Give up on a submission after this long; default 60"}};
}

std::vector<Option> device_options() { return joined({selection_options(), work_options()}); }

std::vector<fs::path> driver_files(const Settings& settings) {
  const std::vector<std::string> given = settings.all("driver");
  return {given.begin(), given.end()};
}

gpu::InstanceOptions parse_instance_options(const Settings& settings) {
  return {.driver = settings.one("driver"), .validate = settings.is_on("validate")};
}

gpu::DeviceOptions parse_device_options(const Settings& settings) {
  gpu::DeviceOptions options{
      .pipelines = {.cache_folder = cache_folder(settings),
                    .statistics = settings.is_on("shader-stats") || settings.has("disassembly")}};
  if (const auto size = settings.one("subgroup-size")) {
    options.pipelines.subgroup_size =
        static_cast<std::uint32_t>(parse_count("subgroup-size", *size, {1, 128}));
  }
  if (const auto timeout = settings.one("timeout")) {
    options.timeout = parse_seconds("timeout", *timeout);
  }
  return options;
}

}  // namespace vkbench::cli
