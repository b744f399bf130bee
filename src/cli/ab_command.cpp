#include <algorithm>
#include <array>

#include "cli/commands.h"
#include "cli/flags.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"
#include "workload/user_shader.h"

namespace vkbench::cli {
namespace {

namespace fs = std::filesystem;
using Kind = Option::Kind;

/// The options that can be given twice, once for each side.
constexpr std::array kOfEachSide{"shader", "file", "driver", "device", "label"};

bool is_of_each_side(const std::string& name) {
  return std::count(kOfEachSide.begin(), kOfEachSide.end(), name) > 0;
}

std::vector<Option> options_of(const Measuring& measuring) {
  std::vector<Option> options = joined<Option>(
      {measuring.options,
       run_options(),
       {{.name = "output",
         .kind = Kind::kRepeated,
         .value_name = "[FORMAT:]FILE",
         .help = "Save both results; ab.json gives ab.a.json and ab.b.json",
         .aliases = "-o"},
        {.name = "format",
         .value_name = "FORMAT",
         .help = "The format of the verdict on standard output: table, markdown, json, junit"}},
       gate_options(),
       selection_options(),
       device_options()});
  std::erase_if(options, [](const Option& option) {
    return option.name == "baseline" || option.name == "dump" || option.name == "pipeline-cache" ||
           option.name == "disassembly";
  });
  for (Option& option : options) {
    if (is_of_each_side(option.name)) {
      option.kind = option.kind == Kind::kArgument ? Kind::kArguments : Kind::kRepeated;
      option.help += "; twice for A and B";
    }
  }
  return options;
}

/// By what the sides differ in. A file is named without its folder, since people publish results.
std::string label_of(const Settings& both, std::size_t side) {
  std::vector<std::string> parts;
  for (const std::string name : kOfEachSide) {
    if (both.all(name).size() == 2) {
      parts.push_back((name == "device" ? "device " : "") +
                      fs::path(both.all(name)[side]).filename().string());
    }
  }
  return (side == 0 ? "A: " : "B: ") + join(parts);
}

Settings settings_of(const Settings& both, std::size_t side) {
  Settings settings = both;
  for (auto& [name, values] : settings.values) {
    if (is_of_each_side(name)) {
      values = {side == 0 ? values.front() : values.back()};
    }
  }
  settings.values.try_emplace("label", 1, label_of(both, side));
  settings.values["format"] = {"none"};
  for (std::string& output : settings.values["output"]) {
    if (const fs::path path = app::output_path(output); !is_stream(path)) {
      output.insert(output.size() - path.extension().string().size(), side == 0 ? ".a" : ".b");
    }
  }
  // The gate pairs rows by their ids.
  for (const char* option : {"shader", "file"}) {
    if (const std::vector<std::string> files = both.all(option); !files.empty()) {
      const std::string a = shader_name(both, files.front());
      const std::string b = shader_name(both, files.back());
      settings.values["name"] = {a == b ? a : join({a, b}, "-or-")};
      if (files.front() != files.back()) {
        settings.values[kBesideAnotherShader] = {"true"};
      }
    }
  }
  return settings;
}

void require_two_sides(const Settings& both) {
  bool differ = false;
  for (const std::string name : kOfEachSide) {
    if (both.all(name).size() > 2) {
      throw UsageError("ab has two sides, and " + name + " is given more than twice");
    }
    differ = differ || (both.all(name).size() == 2 && name != "label");
  }
  if (!differ) {
    throw UsageError("ab needs two sides: give the shader, --device or --driver twice");
  }
}

ExitCode ab(const Measuring& measuring, const Settings& both) {
  require_two_sides(both);
  app::GateOptions gate = parse_gate_options(both);
  gate.verdict.format = both.one("format");
  std::vector<app::Side> sides;
  for (const Settings& settings : {settings_of(both, 0), settings_of(both, 1)}) {
    app::Side side = measuring.cases(settings);
    const std::vector<std::string> rival_ids = std::exchange(gate.ids, to_vector(side.jobs, &cases::Job::id));
    if (!sides.empty() && rival_ids != gate.ids) {
      throw UsageError("the two shaders use different input files, so they have no case in common");
    }
    sides.push_back(completed(std::move(side), settings));
  }
  return app::run_ab(std::move(sides), parse_run_options(both, true), gate);
}

std::string example_of(const Measuring& measuring) {
  const auto takes = [&](const std::string& name) {
    return std::ranges::any_of(measuring.options, [&](const Option& o) { return o.name == name; });
  };
  return "vkbench ab " + measuring.name +
         (takes("shader") ? " --shader old.comp --shader new.comp"
          : takes("file") ? " old.comp new.comp -n 1M --buffer 'data=4*n:random'"
                          : " --driver old_icd.json --driver new_icd.json");
}

}  // namespace

Command ab_command() {
  Command command{.name = "ab",
                  .summary = "Compare two shaders, devices or drivers, measured in alternating rounds",
                  .example = "vkbench ab saxpy --shader old.comp --shader new.comp -o ab.json"};
  for (const Measuring& measuring : measurings()) {
    command.subcommands.push_back({.name = measuring.name,
                                   .summary = measuring.summary,
                                   .example = example_of(measuring),
                                   .options = options_of(measuring),
                                   .run = [measuring](const Settings& both) { return ab(measuring, both); },
                                   .prepare = retract_verdict_flags});
  }
  return command;
}

}  // namespace vkbench::cli
