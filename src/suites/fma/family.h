// What differs between the peak kernels of fma-flops. shaders/fma/loop.glsl is what they share.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "workload/benchmark.h"

namespace vkbench::fma {

/// Chains start from this many different values.
inline constexpr std::uint32_t kSeeds = 16;

/// The shape of one dispatch's loop.
struct FmaLoop {
  std::uint32_t iters;
  std::uint32_t unroll;

  std::uint32_t bodies() const { return iters / unroll; }
  std::uint32_t rest() const { return iters % unroll; }
};

struct FmaKernel {
  gpu::Kernel kernel;  // its constants start with the chains and the unrolling
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  std::uint32_t seed_mask = 0;
  std::uint64_t operations = 0;  // of one work item in one iteration
  const gpu::Buffer* operands = nullptr;
};

class FmaFamily {
 public:
  virtual ~FmaFamily() = default;

  /// Without the amounts of work, which are calibrated.
  virtual std::vector<Tuning> candidates() const = 0;

  /// Throws Unsupported if the plan's tuning cannot work, or its chunks are too long to be checked.
  virtual FmaKernel kernel(Plan& plan) const = 0;

  /// What one dispatch adds to the sums of the first few work items. It repeats from there.
  virtual std::vector<std::uint32_t> checksums(const Tuning& tuning, const FmaLoop& loop) const = 0;
};

enum class Step { kMultiplyAdd, kDot, kSaturatingDot };

std::unique_ptr<FmaFamily> chain_family(gpu::Device& device, const Case& c, Step step);
std::unique_ptr<FmaFamily> matrix_family(gpu::Device& device, const Case& c);
std::unique_ptr<FmaFamily> user_family(gpu::Device& device, const Case& c);

/// Applies --shader.
void take_fma_shader(std::vector<Case>& cases, const Settings& settings);

}  // namespace vkbench::fma
