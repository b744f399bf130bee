#include "cases/options.h"

#include <algorithm>
#include <set>

#include "support/sweep.h"
#include "support/text.h"

namespace vkbench::cases {

using enum Option::Kind;

namespace {

Option option_for(const Parameter& parameter) {
  if (parameter.is_toggle()) {
    return {.name = option_name(parameter.name), .kind = kSwitch, .help = parameter.help};
  }
  const std::string standard = parameter.always_named ? "; default all" : "; default the first";
  return {
      .name = option_name(parameter.name),
      .kind = kRepeated,
      .value_name = "LIST",
      .help = parameter.help + (parameter.choices.empty() ? "" : ". " + join(parameter.choices) + standard),
      .choices = parameter.choices};
}

std::vector<std::string> type_names(const Benchmark& benchmark) {
  std::set<std::string> names;
  for (const Variant& variant : benchmark.variants) {
    for (const Element& type : variant.types) {
      names.emplace(type.name);
    }
  }
  return to_vector(names);
}

}  // namespace

std::vector<Option> common_options() {
  return {
      {.name = "size",
       .kind = kRepeated,
       .value_name = "SIZES",
       .help = "Sizes such as 4096, 1e6, 2^20 or 1M, and ranges: 2^10..2^28, 8..8M:x8, 1024..8192:+1024",
       .aliases = "-n"},
      {.name = "fit",
       .kind = kSwitch,
       .help = "Leave out sizes too large for the device; the default without --size"},
      {.name = "variant",
       .kind = kRepeated,
       .value_name = "LIST",
       .help = "The variants to run; default all"},
      {.name = "type", .kind = kRepeated, .value_name = "LIST", .help = "The types to run; default all"},
      {.name = "cache",
       .kind = kRepeated,
       .value_name = "warm|cold",
       .help = "cold evicts the caches before each sample; default warm"},
      {.name = "tune",
       .kind = kNamed,
       .value_name = "KEY=VALUES",
       .help = "Set a tuning yourself, such as local_size=64"},
      {.name = "timer", .value_name = "gpu|wall", .help = "Default gpu, if the device's timestamps work"},
      {.name = "runs",
       .value_name = "N",
       .help = "Samples for each case; default until the median is precise"},
      {.name = "warmup", .value_name = "N", .help = "Warm-up launches; default until the rate stops rising"},
      {.name = "max-time", .value_name = "SECONDS", .help = "The longest time to sample a case; default 0.5"},
      {.name = "sustain",
       .value_name = "SECONDS",
       .help = "Also run each case this long, and report its sustained rate"},
      {.name = "cooldown", .value_name = "SECONDS", .help = "Rest this long between groups of cases"},
      {.name = "phases", .kind = kSwitch, .help = "Show the time of each phase of an operation"},
      {.name = "seed", .value_name = "N", .help = "The seed of the input; default 1"},
      {.name = "no-verify",
       .kind = kSwitch,
       .help = "Skip the check of the output, and mark the rows as unverified"},
  };
}

std::vector<Option> options_of(const Benchmark& benchmark) {
  std::set<std::string> tunings;
  std::vector<Option> options = benchmark.options;
  for (const Variant& variant : benchmark.variants) {
    for (const Parameter& parameter : variant.parameters) {
      if (parameter.role != Parameter::Role::kWork) {
        tunings.insert(parameter.name);
      }
      if (parameter.role != Parameter::Role::kTuning &&
          std::ranges::count(options, option_name(parameter.name), &Option::name) == 0) {
        options.push_back(option_for(parameter));
      }
    }
  }
  if (benchmark.check_input != nullptr) {
    options.push_back({.name = "input",
                       .value = Option::Value::kPath,
                       .value_name = "FILE",
                       .help = "Your own data: a .npy file, or raw little-endian values of one --type"});
    options.push_back({.name = "dump",
                       .value_name = "FILE",
                       .help = "Save the output of the first case, as .npy or raw values"});
  }
  for (Option option : common_options()) {
    if (option.name == "variant" || option.name == "type") {
      option.choices =
          option.name == "type" ? type_names(benchmark) : to_vector(benchmark.variants, &Variant::name);
      option.help = join(option.choices) + "; default all";
    } else if (option.name == "tune") {
      option.help = "Set a tuning yourself: " + join(to_vector(tunings));
    } else if (option.name == "size" && !benchmark.size_alias.empty()) {
      option.aliases += ",--" + benchmark.size_alias;
    }
    if (option.name != "tune" || !tunings.empty()) {
      options.push_back(option);
    }
  }
  return options;
}

std::vector<std::string> parse_choices(const Settings& settings, const std::string& name,
                                       const std::vector<std::string>& valid) {
  if (!settings.has(name)) {
    return valid;
  }
  return to_vector(list_choices(name, settings.all(name), valid),
                   [&](std::uint64_t index) { return valid[index]; });
}

Method parse_method(const Settings& settings) {
  constexpr std::uint64_t kMostLaunches = 1'000'000;
  const auto count = [&](const std::string& name, std::uint64_t least) {
    const auto text = settings.one(name);
    return text ? std::optional(parse_count(name, *text, {least, kMostLaunches})) : std::nullopt;
  };
  const auto seconds = [&](const std::string& name) {
    const auto text = settings.one(name);
    return text ? std::optional(parse_seconds(name, *text)) : std::nullopt;
  };
  Method method{.runs = count("runs", 1),
                .warmup = count("warmup", 0),
                .max_time = seconds("max-time"),
                .sustain = seconds("sustain"),
                .cooldown = settings.one("cooldown") == "0" ? 0 : seconds("cooldown").value_or(0),
                .phases = settings.is_on("phases"),
                .verify = !settings.is_on("no-verify")};
  if (const auto timer = settings.one("timer")) {
    method.timer = parse_choice("timer", *timer, {"gpu", "wall"}) == "gpu" ? Timer::kGpu : Timer::kWall;
  }
  return method;
}

}  // namespace vkbench::cases
