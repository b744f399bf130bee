#pragma once

#include <cstdint>
#include <vector>

#include "benchmarks/lanes.h"

namespace vkbench::benchmarks {

/// The dispatches of HotSort, a bitonic sort that lives in registers. docs/benchmarks.md describes it.
class HotsortKernels {
 public:
  /// No tuning has a larger slab, so buffers padded to this serve them all.
  static constexpr std::uint64_t kLargestSlab = 4096;

  HotsortKernels(gpu::Device& device, const Case& c);

  std::vector<Tuning> candidates() const;

  /// Adds the operation and the padded counts to a plan that has its tuning.
  void plan(Plan& plan, const gpu::Buffer& input, const gpu::Buffer& output) const;

 private:
  gpu::Device& device_;
  std::string type_;
  std::uint64_t n_;
  Tuning pins_;
  Lanes lanes_;
};

}  // namespace vkbench::benchmarks
