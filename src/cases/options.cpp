#include "cases/options.h"

#include <algorithm>
#include <set>

#include "support/error.h"
#include "support/numbers.h"
#include "support/text.h"

namespace vkbench::cases {

using Kind = Option::Kind;

namespace {

Option option_for(const Parameter& parameter) {
  if (parameter.is_toggle()) {
    return {option_name(parameter.name), Kind::kSwitch, "", parameter.help};
  }
  const std::string standard = parameter.always_named ? "; default all" : "; default the first";
  const std::string choices = parameter.choices.empty() ? "" : ". " + join(parameter.choices) + standard;
  return {option_name(parameter.name),
          Kind::kRepeated,
          "LIST",
          parameter.help + choices,
          {},
          {},
          {},
          parameter.choices};
}

}  // namespace

std::vector<Option> common_options() {
  return {
      {"size", Kind::kRepeated, "SIZES", "4096, 1e6, 2^20, 1M, lists, 2^10..2^28, 8..8M:x8, 1024..8192:+1024",
       "-n"},
      {"fit", Kind::kSwitch, "", "Leave out sizes too large for the device; always so without --size"},
      {"variant", Kind::kRepeated, "LIST", "Default: all"},
      {"type", Kind::kRepeated, "LIST", "Default: all"},
      {"cache", Kind::kRepeated, "warm|cold", "cold evicts the caches before each sample; default warm"},
      {"tune", Kind::kNamed, "KEY=VALUES", "Pin a tuning, such as local_size=64"},
      {"timer", Kind::kValue, "gpu|wall", "Default: gpu where timestamps are sound"},
      {"runs", Kind::kValue, "N", "Samples for each case; default adaptive"},
      {"warmup", Kind::kValue, "N", "Warm-up launches; default until the rate is level"},
      {"max-time", Kind::kValue, "SECONDS", "The most time to spend on a case's samples; default 0.5"},
      {"sustain", Kind::kValue, "SECONDS", "Then run each case this long, for its sustained rate"},
      {"cooldown", Kind::kValue, "SECONDS", "Rest between windows of cases"},
      {"phases", Kind::kSwitch, "", "Show where the time of an operation goes"},
      {"seed", Kind::kValue, "N", "Of the input; default 1"},
      {"no-verify", Kind::kSwitch, "", "Skip the output check, and mark the rows"},
  };
}

std::vector<Option> options_of(const Benchmark& benchmark) {
  std::vector<std::string> variants;
  std::set<std::string> types;
  std::set<std::string> tunings;
  std::vector<Option> own = benchmark.options;
  for (const Variant& variant : benchmark.variants) {
    variants.push_back(variant.name);
    types.insert(variant.types.begin(), variant.types.end());
    for (const Parameter& parameter : variant.parameters) {
      using Role = Parameter::Role;
      const std::string name = option_name(parameter.name);
      if (parameter.role != Role::kWork) {
        tunings.insert(parameter.name);
      }
      const auto is_same = [&](const Option& option) { return option.name == name; };
      if (parameter.role != Role::kTuning && std::none_of(own.begin(), own.end(), is_same)) {
        own.push_back(option_for(parameter));
      }
    }
  }
  if (benchmark.check_input != nullptr) {
    own.push_back(
        {"input", Kind::kValue, "FILE", "Your own data: .npy, or raw little-endian values of one --type"});
    own.push_back({"dump", Kind::kValue, "FILE", "Save the output of the first case, in the same form"});
  }
  for (Option option : common_options()) {
    if (option.name == "tune" && tunings.empty()) {
      continue;
    }
    if (option.name == "variant") {
      option.choices = variants;
      option.help = join(variants) + "; default all";
    } else if (option.name == "type") {
      option.choices = {types.begin(), types.end()};
      option.help = join(option.choices) + "; default all";
    } else if (option.name == "tune") {
      option.help = "Pin a tuning: " + join({tunings.begin(), tunings.end()});
    } else if (option.name == "size" && !benchmark.size_alias.empty()) {
      option.aliases += ",--" + benchmark.size_alias;
    }
    own.push_back(option);
  }
  return own;
}

std::vector<std::string> parse_choices(const Settings& settings, const std::string& name,
                                       const std::vector<std::string>& valid) {
  if (!settings.has(name)) {
    return valid;
  }
  std::vector<std::string> chosen;
  for (const std::string& word : split(join(settings.all(name), ","), ',')) {
    if (const auto choice = parse_choice(name, word, valid);
        std::count(chosen.begin(), chosen.end(), choice) == 0) {
      chosen.push_back(choice);
    }
  }
  return chosen;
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
