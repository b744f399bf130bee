#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "workload/lanes.h"

namespace vkbench::sort {

/// The dispatches of a sort that runs on a device. docs/benchmarks.md describes the two that there are.
class SortKernels {
 public:
  SortKernels(gpu::Device& device, const Case& c)
      : device_(device),
        case_(c),
        n_(*c.n),
        key_bytes_(static_cast<std::uint32_t>(c.type.bytes())),
        lanes_(device, VK_SUBGROUP_FEATURE_SHUFFLE_BIT) {}
  virtual ~SortKernels() = default;

  virtual std::vector<Tuning> candidates() const = 0;

  /// Adds the operation, its scratch buffers and its details to a plan that has its tuning.
  virtual void plan(Plan& plan, const gpu::Buffer& input, const gpu::Buffer& output) const = 0;

  /// After one operation: what else the row should tell.
  virtual results::Fields findings(const Plan& /*plan*/) const { return {}; }

 protected:
  /// `name` in the variant for this key and this device: see shaders/sort/key.glsl.
  std::string shader(const std::string& name) const {
    return "sort/" + name + (key_bytes_ == 4 ? ".u32" : compares_int64() ? ".u64" : ".u32x2");
  }

  /// Lavapipe 26 crashes on packing 64-bit integers at 16 lanes.
  bool compares_int64() const {
    return device_.adapter().has(gpu::Feature::kInt64) && !device_.adapter().is_software();
  }

  gpu::Device& device_;
  Case case_;
  std::uint64_t n_;
  std::uint32_t key_bytes_;
  Lanes lanes_;
};

/// No tuning of HotSort has a larger slab, so buffers padded to this serve them all.
inline constexpr std::uint64_t kLargestSlab = 4096;

std::unique_ptr<SortKernels> hotsort_kernels(gpu::Device& device, const Case& c);
std::unique_ptr<SortKernels> radix_kernels(gpu::Device& device, const Case& c);

}  // namespace vkbench::sort
