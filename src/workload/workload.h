#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gpu/device.h"
#include "gpu/pipelines/kernel.h"
#include "results/record.h"

namespace vkbench {

using results::Tuning;

/// Work that is timed on the device.
struct DeviceWork {
  gpu::Operation operation;
  gpu::Operation before_operation;  // what must precede each operation, untimed
  gpu::Operation half_operation;    // of a peak kernel: the same with half the iterations
};

/// Operations that are timed from the host's submitting them to its seeing them finish.
struct Launches {
  enum class Submit {
    kEach,      // a call for each launch
    kTogether,  // one call for all
    kFenced,    // a call and a fence for each
  };

  std::vector<gpu::Operation> operations;  // one for each queue
  std::uint32_t in_flight = 1;             // on each queue
  Submit submit = Submit::kEach;
  bool records_each = false;  // and not once beforehand
  bool polls = false;         // the fence, in place of waiting for it
};

/// Work on the CPU.
struct HostCall {
  std::function<void()> call;
  std::function<void()> before_call;  // what must precede each call, untimed
};

/// One way to do a case's work.
struct Plan {
  Tuning tuning;
  std::uint64_t work = 0;
  std::uint64_t working_set = 0;
  std::uint32_t repeats = 1;                            // how many times the action does that work
  std::variant<DeviceWork, Launches, HostCall> action;  // the one that suits the variant's Protocol
  std::vector<std::unique_ptr<gpu::Buffer>> scratch;
  results::Fields details;
  std::vector<std::string> fallbacks;

  DeviceWork& on_device() { return std::get<DeviceWork>(action); }
  const DeviceWork& on_device() const { return std::get<DeviceWork>(action); }

  /// All that are timed.
  gpu::Operation dispatches() const;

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

}  // namespace vkbench
