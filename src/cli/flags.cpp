#include "cli/flags.h"

#include <algorithm>
#include <cstdlib>

#include "results/pattern.h"
#include "support/error.h"
#include "support/files.h"
#include "support/numbers.h"
#include "support/text.h"

namespace vkbench::cli {
namespace {

using enum Option::Kind;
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

void refuse_idle_flags(const std::vector<cases::Job>& jobs, Settings settings) {
  if (settings.one("pipeline-cache") == "off") {
    settings.values.erase("pipeline-cache");  // it holds for any case, and `baseline` always gives it
  }
  if (std::ranges::count(jobs, Protocol::kDeviceTime, &cases::Job::protocol) > 0) {
    return;
  }
  const bool asks_for_gpu = jobs.front().method.timer == cases::Timer::kGpu;
  refuse_any(settings, {{.name = "phases"}, {.name = asks_for_gpu ? "timer" : ""}},
             "all of these cases are timed by the host");
  if (std::ranges::none_of(jobs, &cases::Job::on_device)) {
    refuse_any(settings, joined<Option>({device_options(), {{.name = "tunings"}}}),
               "all of these cases run on the CPU");
  }
}

}  // namespace

Option filter_option() {
  return {.name = "filter",
          .kind = kRepeated,
          .value_name = "PATTERN",
          .help = "Keep only the cases whose id matches; !PATTERN leaves them out"};
}

std::vector<Option> output_options(const std::vector<app::Format>& formats) {
  const std::vector<std::string> names = to_vector(formats, &app::Format::name);
  return {{.name = "output",
           .kind = kRepeated,
           .value_name = "[FORMAT:]FILE",
           .help = "Also write this file, in the format of its extension (" + extensions_of(formats) +
                   "); repeatable",
           .aliases = "-o"},
          {.name = "format",
           .value_name = "FORMAT",
           .help = "The format of standard output: " + join(names),
           .choices = names}};
}

app::OutputOptions parse_output(const Settings& settings) {
  return {.format = settings.one("format"), .files = settings.all("output")};
}

std::vector<Option> selection_options() {
  return {{.name = "device",
           .value_name = "DEVICE",
           .help = "The device's index, part of its name, its UUID, or vendor:device in hex",
           .aliases = "-d",
           .environment = "VKBENCH_DEVICE"},
          {.name = "driver",
           .value_name = "MANIFEST",
           .help = "Use the driver with this JSON manifest and no other"}};
}

gpu::InstanceOptions parse_instance_options(const Settings& settings) {
  return {.driver = settings.one("driver"), .validate = settings.is_on("validate")};
}

std::vector<Option> run_options() {
  return {filter_option(),
          {.name = "dry-run",
           .kind = kSwitch,
           .help = "Check the flags and files, list the cases, and measure nothing"},
          {.name = "tunings",
           .value_name = "FILE",
           .help = "Skip tuning, and use the tunings in this result file"},
          {.name = "label",
           .value_name = "TEXT",
           .help = "The run's name in reports; default the device's name"}};
}

std::vector<Option> device_options() {
  return {
      {.name = "validate", .kind = kSwitch, .help = "Run under the Khronos validation layer"},
      {.name = "subgroup-size", .value_name = "N", .help = "Require this subgroup size for every pipeline"},
      {.name = "pipeline-cache",
       .value_name = "DIR|off",
       .help = "Where compiled pipelines are kept; default your cache folder"},
      {.name = "shader-stats", .kind = kSwitch, .help = "Record the driver's statistics for each pipeline"},
      {.name = "disassembly",
       .value_name = "DIR",
       .help = "Record those statistics, and save each pipeline's disassembly"},
      {.name = "timeout",
       .value_name = "SECONDS",
       .help = "Give up on a submission after this long; default 60"}};
}

app::RunOptions parse_run_options(const Settings& settings, bool is_gated) {
  gpu::DeviceOptions device{
      .pipelines = {.cache_folder = cache_folder(settings),
                    .statistics = settings.is_on("shader-stats") || settings.has("disassembly")}};
  if (is_gated) {
    // Two nightly builds of a driver can share a cache id, and the older one's code would then be timed.
    if (settings.has("pipeline-cache") && device.pipelines.cache_folder) {
      throw UsageError("a run with --baseline uses no pipeline cache; leave out --pipeline-cache");
    }
    device.pipelines.cache_folder.reset();
  }
  if (const auto size = settings.one("subgroup-size")) {
    device.pipelines.subgroup_size =
        static_cast<std::uint32_t>(parse_count("subgroup-size", *size, {.most = 128}));
  }
  if (const auto timeout = settings.one("timeout")) {
    device.timeout = parse_seconds("timeout", *timeout);
  }
  return {.device = device,
          .tunings = settings.one("tunings"),
          .disassembly = settings.one("disassembly"),
          .dry_run = settings.is_on("dry-run")};
}

app::Side completed(app::Side side, const Settings& settings) {
  const std::vector<std::string> filters = settings.all("filter");
  const std::string example = side.jobs.front().id;
  std::erase_if(side.jobs, [&](const cases::Job& job) { return !results::selected(filters, job.id); });
  if (side.jobs.empty()) {
    throw UsageError("--filter " + join(filters) + " matches no case; their ids are like " + example);
  }
  refuse_idle_flags(side.jobs, settings);
  side.label = settings.one("label").value_or("");
  side.instance = parse_instance_options(settings);
  side.device = settings.one("device");
  side.output = parse_output(settings);
  return side;
}

std::vector<Option> gate_options() {
  return {{.name = "baseline",
           .kind = kRepeated,
           .value_name = "FILE|FOLDER",
           .help = "Earlier results to check against; several runs show their noise"},
          {.name = "threshold",
           .kind = kRepeated,
           .value_name = "[PATTERN=]PERCENT",
           .help = "The slowdown to tolerate; default 5%"},
          {.name = "gate-cpu", .kind = kSwitch, .help = "Fail on slower CPU variants too"},
          {.name = "expect-driver",
           .value_name = "TEXT",
           .help = "Pass only if the driver's name contains this text"},
          {.name = "verdict",
           .kind = kRepeated,
           .value_name = "[FORMAT:]FILE",
           .help = "Also write the verdict: .md, .json, .xml (JUnit) or .txt"}};
}

app::GateOptions parse_gate_options(const Settings& settings) {
  return {.rules = {.thresholds = to_vector(settings.all("threshold"), results::parse_threshold),
                    .filters = settings.all("filter"),
                    .expected_driver = settings.one("expect-driver").value_or(""),
                    .gate_cpu = settings.is_on("gate-cpu")},
          .baselines = settings.all("baseline"),
          .verdict = {.files = settings.all("verdict")}};
}

void retract_verdict_flags(const Settings& settings) {
  if (!settings.has("dry-run")) {
    app::retract_verdicts(settings.all("verdict"));
  }
}

void refuse_any(const Settings& settings, const std::vector<Option>& options, const std::string& reason) {
  for (const Option& option : options) {
    if (settings.has(option.name)) {
      throw UsageError(reason + "; leave out --" + option.name);
    }
  }
}

}  // namespace vkbench::cli
