#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "results/record.h"
#include "workload/benchmark.h"

namespace vkbench::cases {

enum class Timer { kBest, kGpu, kWall };

/// How to measure a case. docs/method.md describes the defaults.
struct Method {
  Timer timer = Timer::kBest;
  std::optional<std::uint64_t> runs;    // samples; otherwise until the median is known well enough
  std::optional<std::uint64_t> warmup;  // launches; otherwise until the rate is level
  std::optional<double> max_time;       // seconds of sampling
  std::optional<double> sustain;        // seconds of unbroken load after the samples
  double cooldown = 0;                  // seconds of rest before the case's group
  bool phases = false;
  bool verify = true;

  bool operator==(const Method&) const = default;

  /// One sample without a warm-up says little of the speed.
  bool only_checks_output() const { return runs == 1 && warmup == 0; }
};

/// A case and how to measure it: plain data, so it can be listed, filtered and begun again on a new device.
struct Job {
  std::string id;
  Case what;
  Method method;
  std::optional<std::filesystem::path> dump;  // written by the first case of the run that gets that far
  bool only_if_it_fits = false;               // leave it out, rather than report it as unsupported

  /// In an A/B run, 0 or 1. A job of side 1 follows its rival, and the two take their rounds in turn.
  std::optional<std::size_t> side;

  /// An earlier run's choice. Unlike a pin it stays out of the id, and gives way if it cannot run.
  std::optional<results::Tuning> earlier_tuning;

  /// It is set up and gives no row, so that the others get the memory that they had beside it.
  bool stands_in = false;

  bool operator==(const Job&) const = default;

  Protocol protocol() const { return what.variant->protocol; }
  bool on_device() const { return protocol() != Protocol::kHost; }

  /// The GPU would idle through the CPU's rounds, and the CPU's threads would delay launches. Matrix kernels
  /// raise an H100's clock by 5% for the others. A user's kernel may never end, which would cost the rows of
  /// its whole group.
  bool can_share_group(const Job& other) const {
    return protocol() == other.protocol() && what.variant->moves_clock == other.what.variant->moves_clock &&
           !what.has_user_shader() && !other.what.has_user_shader();
  }
};

}  // namespace vkbench::cases
