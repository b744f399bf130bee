#pragma once

#include <deque>
#include <optional>
#include <span>

#include "gpu/submission/commands.h"
#include "measure/runner.h"

namespace vkbench::measure {

/// Times an operation that is submitted and awaited. A long one is cut, between dispatches, into
/// submissions that no watchdog objects to, and their times are added.
class SubmissionRunner final : public Runner {
 public:
  enum class Timing {
    kTimestamps,  // one operation between two of them
    kBatched,     // the wall clock, over enough operations to dwarf the cost of a submission
    kAwaited,     // the wall clock, over one operation
  };

  SubmissionRunner(InstrumentedDevice& device, const Plan& plan, Timing timing, bool cold);

  Sample sample() override;
  void run_once() override;
  std::vector<double> time_dispatches() override;
  bool uses_timestamps() const override { return stopwatch_.has_value(); }
  std::uint64_t batch() const override { return batch_ * repeats_; }
  double step() const override;

 private:
  using Slice = std::span<const gpu::Dispatch>;

  void prepare();
  std::vector<double> time_each_dispatch();
  std::vector<Slice> cut(const std::vector<double>& times) const;
  void grow_batch();
  double checked_seconds(std::uint64_t ticks, double wall);

  InstrumentedDevice& device_;
  const gpu::Operation& operation_;
  std::uint32_t repeats_;
  bool cold_;
  std::optional<gpu::Stopwatch> stopwatch_;
  std::optional<gpu::Commands> preparation_;
  std::vector<Slice> slices_;
  std::deque<gpu::Commands> submissions_;
  std::optional<gpu::Commands> batched_;
  std::uint64_t batch_ = 1;
};

}  // namespace vkbench::measure
