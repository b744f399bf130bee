#pragma once

#include <cstdint>
#include <vector>

#include "workload/lanes.h"

namespace vkbench::scan {

enum class Algorithm {
  kSinglePass,  // each tile looks back at the earlier ones
  kSubgroup,    // reduce and spread, with the driver's subgroup sums
  kShared,      // the same in shared memory alone
};

/// The dispatches of the three scans that run on a device.
class ScanKernels {
 public:
  ScanKernels(gpu::Device& device, const Case& c, Algorithm algorithm);

  std::vector<Tuning> candidates() const;

  /// Adds the operation and its scratch buffers to a plan that has its tuning.
  void plan(Plan& plan, const gpu::Buffer& input, const gpu::Buffer& output) const;

  /// How often, over all launches so far, a single-pass scan has reduced a tile rather than wait for it.
  results::Fields findings(const Plan& plan) const;

  static std::uint64_t tile_elements(const Tuning& tuning);

  /// Enough for the scratch buffers of any tuning.
  static std::uint64_t scratch_bytes(const Case& c);

 private:
  gpu::Dispatch dispatch(Plan& plan, const std::string& shader, std::uint64_t count,
                         std::vector<const gpu::Buffer*> buffers) const;
  void plan_level(Plan& plan, std::uint64_t count, const gpu::Buffer& input, const gpu::Buffer& output) const;

  gpu::Device& device_;
  Algorithm algorithm_;
  Element type_;
  std::uint64_t n_;
  bool exclusive_;
  Lanes lanes_;
};

}  // namespace vkbench::scan
