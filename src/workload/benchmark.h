// What a benchmark tells the harness. docs/architecture.md shows how to add one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/array_file.h"
#include "support/containers.h"
#include "support/settings.h"
#include "workload/parameter.h"
#include "workload/workload.h"

namespace vkbench {

namespace user {
struct Program;
}
struct Benchmark;
struct Case;

/// How the harness times a variant. Each goes with one kind of Plan::action.
enum class Protocol { kDeviceTime, kLaunches, kHost };

/// What a case will take, known before anything is allocated.
struct Needs {
  std::uint64_t largest_buffer = 0;
  std::uint64_t device_bytes = 0;
  std::uint64_t host_bytes = 0;
  std::uint64_t spare_device_bytes = 0;  // more, with which it is quicker; it runs without
  std::uint32_t queues = 1;

  /// Whether a device with this much memory available has plenty for the spare bytes too.
  bool takes_spare(std::uint64_t available) const {
    return device_bytes + spare_device_bytes <= available / 2;
  }
};

/// The device is null for a variant that runs on the host.
using Create = std::function<std::unique_ptr<Workload>(gpu::Device*, const Case&)>;

/// Creates a `DeviceWorkload` from the device, the case and `arguments`.
template <typename DeviceWorkload, typename... Arguments>
Create create(const Arguments&... arguments) {
  return [=](gpu::Device* device, const Case& c) {
    return std::make_unique<DeviceWorkload>(*device, c, arguments...);
  };
}

/// One way of doing a benchmark's work.
struct Variant {
  std::string name;  // those that run on the host start with "cpu-"
  Protocol protocol = Protocol::kDeviceTime;
  results::Metric metric;  // "{type}" in its headline stands for the case's
  std::vector<Element> types;
  std::vector<Parameter> parameters;
  std::string sizes;  // the default sweep; empty if the size is calibrated
  /// Beyond this a CPU, or a software device, would drag: sweeps that are to fit stop here.
  std::uint64_t largest_on_cpu = ~std::uint64_t{0};
  bool takes_size = true;
  bool takes_shader = false;              // the user's, in place of its own
  bool moves_clock = false;               // so that it would change the rates of other variants beside it
  bool (*exists)(const Case&) = nullptr;  // if not every type goes with every parameter
  std::function<Needs(const Case&)> needs;
  Create create;

  const Parameter* find(const std::string& parameter) const {
    const auto found = std::ranges::find(parameters, parameter, &Parameter::name);
    return found != parameters.end() ? &*found : nullptr;
  }
};

/// The work of one row, as plain data.
struct Case {
  const Benchmark* benchmark = nullptr;
  const Variant* variant = nullptr;
  Element type;
  std::optional<std::uint64_t> n;
  results::Fields params;  // those in the id
  /// Where an id of version 1 differed; an empty text where it had no such part.
  results::Fields former_params;
  Tuning arguments;  // the value of every kWork parameter
  Tuning pins;       // the tunings that the user set
  std::uint64_t seed = 1;
  std::shared_ptr<const ArrayFile> input;
  bool cold = false;                             // the caches are evicted before each sample
  std::vector<std::filesystem::path> files;      // all that it reads
  std::shared_ptr<const spirv::Module> shader;   // the user's, in place of the built-in one
  std::shared_ptr<const user::Program> program;  // what `kernel` runs
  std::optional<results::Metric> user_metric;    // where the user counts the work

  bool operator==(const Case&) const = default;

  bool has_user_shader() const { return shader || program; }

  /// `otherwise` if the variant has no such parameter.
  std::uint32_t argument(const std::string& name, std::uint32_t otherwise) const {
    return arguments.contains(name) ? arguments.at(name) : otherwise;
  }

  /// The word of a parameter that has choices; empty if the variant has no such parameter.
  std::string choice(const std::string& name) const {
    const Parameter* parameter = variant->find(name);
    return parameter != nullptr ? parameter->choices.at(arguments.at(name)) : "";
  }

  results::Metric metric() const;

  std::optional<std::uint32_t> pinned(const std::string& key) const {
    return pins.contains(key) ? std::optional(pins.at(key)) : std::nullopt;
  }
};

struct Benchmark {
  std::string name;
  std::string summary;
  std::string example;
  int revision = 1;
  std::string size_alias;  // another flag for --size
  std::vector<Variant> variants;

  /// Set if the benchmark takes --input and --dump. Throws UsageError for values that it cannot check.
  void (*check_input)(const Case&) = nullptr;

  /// Options that are not parameters, and what applies them to the cases that the others have made. It may
  /// add and remove cases, and throws UsageError.
  std::vector<Option> options;
  void (*elaborate)(std::vector<Case>&, const Settings&) = nullptr;
};

}  // namespace vkbench
