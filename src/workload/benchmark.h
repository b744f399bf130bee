// What a benchmark tells the harness. docs/architecture.md shows how to add one.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/device.h"
#include "gpu/pipelines/kernel.h"
#include "results/record.h"
#include "support/array_file.h"
#include "support/settings.h"

namespace vkbench {

using results::Tuning;

/// How the harness times a variant.
enum class Protocol {
  kDeviceTime,  // the device's time for one operation
  kLaunches,    // the host's time to submit operations and wait for them, as the case's parameters say
  kHost,        // a call on the CPU
};

/// A whole number that users can set, or one of several words by its index.
struct Parameter {
  enum class Role {
    kWork,        // a flag that changes the work
    kTuning,      // chosen on the device unless --tune pins it
    kTuningFlag,  // the same, with a flag of its own as well
  };

  std::string name;  // as in ids: "local_size"
  std::uint32_t least = 1;
  std::uint32_t most = 1;
  bool power_of_two = false;
  Role role = Role::kTuning;
  std::uint32_t standard = 0;  // the default of kWork
  std::string help;
  std::vector<std::string> choices;  // the first is the default
  bool always_named = false;         // then every choice is run by default, and each is in the id
  bool makes_input = false;          // and so has no meaning with --input

  static Parameter choice(const std::string& name, const std::vector<std::string>& words,
                          const std::string& help) {
    return {name, 0, static_cast<std::uint32_t>(words.size() - 1), false, Role::kWork, 0, help, words};
  }
  static Parameter toggle(const std::string& name, const std::string& help) {
    return choice(name, {"false", "true"}, help);
  }

  bool is_toggle() const { return !choices.empty() && choices.front() == "false"; }
  bool allows(std::uint64_t value) const {
    return value >= least && value <= most && (!power_of_two || std::has_single_bit(value));
  }
};

struct Case;

struct Variant {
  std::string name;
  Protocol protocol = Protocol::kDeviceTime;
  std::vector<std::string> types;
  std::vector<Parameter> parameters;
  std::string sizes;  // the default sweep; empty if the size is calibrated
  /// Beyond this a CPU, or a software device, would drag: sweeps that are to fit stop here.
  std::uint64_t largest_on_cpu = ~std::uint64_t{0};
  std::string unit;  // of the rate, if not the benchmark's
  bool takes_size = true;
  bool (*exists)(const Case&) = nullptr;  // if not every type goes with every parameter
  bool moves_clock = false;               // so that it would change the rates of other variants beside it

  const Parameter* find(const std::string& parameter) const {
    const auto found = std::find_if(parameters.begin(), parameters.end(),
                                    [&](const Parameter& p) { return p.name == parameter; });
    return found != parameters.end() ? &*found : nullptr;
  }
};

struct Benchmark;
namespace user {
struct Program;
}

/// The work of one row, as plain data.
struct Case {
  const Benchmark* benchmark = nullptr;
  const Variant* variant = nullptr;
  std::string type;
  std::optional<std::uint64_t> n;
  results::Fields params;  // those in the id
  results::Fields
      former_params;  // where an id of version 1 differed; an empty text where it had no such part
  Tuning arguments;   // the value of every kWork parameter
  Tuning pins;        // the tunings that the user set
  std::uint64_t seed = 1;
  std::shared_ptr<const ArrayFile> input;
  bool cold = false;                             // the caches are evicted before each sample
  std::vector<std::filesystem::path> files;      // all that it reads
  std::shared_ptr<const spirv::Module> shader;   // the user's, in place of the built-in one
  std::shared_ptr<const user::Program> program;  // what `kernel` runs
  std::string user_unit;                         // of the rate, where the user counts the work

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

  /// Of the rate.
  std::string unit() const;

  std::optional<std::uint32_t> pinned(const std::string& key) const {
    return pins.contains(key) ? std::optional(pins.at(key)) : std::nullopt;
  }
};

/// The memory that a case will take, known before any is allocated.
struct Needs {
  std::uint64_t largest_buffer = 0;
  std::uint64_t device_bytes = 0;
  std::uint64_t host_bytes = 0;
  std::uint64_t spare_device_bytes = 0;  // more, with which it is quicker; it runs without

  /// Whether a device with this much memory available has plenty for the spare bytes too.
  bool takes_spare(std::uint64_t available) const {
    return device_bytes + spare_device_bytes <= available / 2;
  }
};

/// One way to do a case's work.
struct Plan {
  Tuning tuning;
  std::uint64_t work = 0;
  std::uint64_t working_set = 0;

  gpu::Operation operation;
  std::uint32_t repeats = 1;             // how many times `operation` does the work
  gpu::Operation half_operation;         // of a peak kernel: the same with half the iterations
  gpu::Operation before_operation;       // what must precede each operation, untimed
  std::vector<gpu::Operation> replicas;  // kLaunches: the same on other buffers, for each further queue
  std::vector<std::unique_ptr<gpu::Buffer>> scratch;

  std::function<void()> call;         // kHost: the operation
  std::function<void()> before_call;  // kHost: what must precede each call, untimed

  results::Fields details;
  std::vector<std::string> fallbacks;

  const gpu::Buffer& allocate(gpu::Device& device, std::uint64_t bytes) {
    return *scratch.emplace_back(std::make_unique<gpu::Buffer>(device, bytes));
  }
};

/// Owns the data of one case. It holds no timing loop.
class Workload {
 public:
  virtual ~Workload() = default;

  /// The tunings to try, likeliest first, before the case's pins are laid over them.
  virtual std::vector<Tuning> candidates() const { return {{}}; }

  /// Throws Unsupported if the tuning cannot work.
  virtual Plan plan(const Tuning& tuning) = 0;

  /// For calibration: the tuning with twice the work, while there is any left to choose.
  virtual std::optional<Tuning> doubled(const Tuning& /*tuning*/) const { return std::nullopt; }

  /// A plan with the same rate that is quick enough for tuning and calibration.
  virtual Plan trial(const Tuning& tuning) { return plan(tuning); }

  /// Restores the input and poisons the output.
  virtual void reset(const Plan& plan) = 0;

  /// After reset() and one operation: describes the first wrong value, if there is one.
  virtual std::optional<std::string> verify(const Plan& plan) = 0;

  /// False if verify() has nothing to compare the output with.
  virtual bool checks_output() const { return true; }

  /// After reset() and one operation: what else the row should tell.
  virtual results::Fields findings(const Plan& /*plan*/) { return {}; }

  /// After reset() and one operation: writes the output, if the benchmark takes files.
  virtual void dump(const Plan& /*plan*/, const std::filesystem::path& /*path*/) {}
};

struct Benchmark {
  std::string name;
  std::string summary;
  std::string example;
  std::string unit;  // of the rate
  int revision = 1;
  std::string size_alias;  // another flag for --size
  std::vector<Variant> variants;

  Needs (*needs)(const Case&) = nullptr;

  /// The device is null for kHost variants.
  std::unique_ptr<Workload> (*create)(gpu::Device*, const Case&) = nullptr;

  /// Set if the benchmark takes --input and --dump. Throws UsageError for values that it cannot check.
  void (*check_input)(const Case&) = nullptr;

  /// Options that are not parameters, and what applies them to the cases that the others have made. It may
  /// add and remove cases, and throws UsageError.
  std::vector<Option> options;
  void (*elaborate)(std::vector<Case>&, const Settings&) = nullptr;
};

inline std::string Case::unit() const {
  const std::string& named = !user_unit.empty()      ? user_unit
                             : variant->unit.empty() ? benchmark->unit
                                                     : variant->unit;
  return named == "FLOP/s" && type.front() == 'i' ? "OP/s" : named;
}

/// The bytes in one element of a type such as "u64".
inline std::uint64_t element_bytes(const std::string& type) {
  return std::stoul(type.substr(1)) / 8 * (type.ends_with("-pairs") ? 2 : 1);
}

}  // namespace vkbench
