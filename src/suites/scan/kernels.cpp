#include "suites/scan/kernels.h"

#include <algorithm>

#include "support/arithmetic.h"
#include "support/error.h"

namespace vkbench::scan {
namespace {

constexpr std::uint64_t kStateBytes = 128;  // for each tile, and once more for the counters
constexpr std::uint64_t kSmallestTile = 512;

VkSubgroupFeatureFlags operation_of(Algorithm algorithm) {
  if (algorithm == Algorithm::kShared) {
    return 0;
  }
  return algorithm == Algorithm::kSubgroup ? VK_SUBGROUP_FEATURE_ARITHMETIC_BIT
                                           : VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
}

struct Shape {
  std::uint32_t local_size;
  std::uint32_t vectors;
};

std::vector<Shape> shapes(bool has_subgroups) {
  if (!has_subgroups) {
    return {{256, 2}, {128, 4}, {256, 1}};
  }
  return {{256, 8}, {512, 8}, {256, 4}, {256, 1}, {1024, 4}};
}

}  // namespace

ScanKernels::ScanKernels(gpu::Device& device, const Case& c, Algorithm algorithm)
    : device_(device),
      algorithm_(algorithm),
      type_(c.type),
      n_(*c.n),
      exclusive_(c.argument("exclusive", 0) == 1),
      lanes_(device, operation_of(algorithm)) {
  if (algorithm_ == Algorithm::kSubgroup && !lanes_.obstacle().empty() && !c.pins.contains("lanes")) {
    throw Unsupported(lanes_.obstacle());
  }
}

std::vector<Tuning> ScanKernels::candidates() const {
  std::vector<Tuning> tunings;
  for (const Shape& shape : shapes(lanes_.best() > 1)) {
    Tuning& tuning = tunings.emplace_back(
        Tuning{{"local_size", fit_local_size(device_, shape.local_size, lanes_.best() > 1)},
               {"vectors", shape.vectors}});
    if (algorithm_ != Algorithm::kShared) {
      tuning["lanes"] = lanes_.best();
    }
    if (algorithm_ == Algorithm::kSinglePass) {
      tuning["window"] = std::clamp(lanes_.best(), 8U, 64U);
      tuning["polls"] = 256;
    }
  }
  return tunings;
}

void ScanKernels::plan(Plan& plan, const gpu::Buffer& input, const gpu::Buffer& output) const {
  if (algorithm_ != Algorithm::kSinglePass) {
    plan_level(plan, n_, input, output);
    return;
  }
  const gpu::Buffer& state =
      plan.allocate(device_, (divide_up(n_, tile_elements(plan.tuning)) + 1) * kStateBytes);
  state.fill(0);
  gpu::Dispatch only = dispatch(plan, "single_pass", n_, {&input, &output, &state});
  const std::uint32_t window = std::min(plan.tuning.at("window"), only.kernel.local_size);
  only.kernel.constants.insert(only.kernel.constants.end(), {window, plan.tuning.at("polls")});
  only.kernel.shared_bytes += 8 * window + 4;
  plan.on_device().operation = {only};
}

void ScanKernels::plan_level(Plan& plan, std::uint64_t count, const gpu::Buffer& input,
                             const gpu::Buffer& output) const {
  const std::uint64_t tiles = divide_up(count, tile_elements(plan.tuning));
  const gpu::Buffer* scanned_sums = &input;  // a single tile does not read them
  if (tiles > 1) {
    const gpu::Buffer& sums = plan.allocate(device_, round_up(4 * tiles, 16));
    sums.fill(0);
    scanned_sums = &plan.allocate(device_, sums.bytes());
    plan.on_device().operation.push_back(dispatch(plan, "reduce", count, {&input, &sums}));
    plan_level(plan, tiles, sums, *scanned_sums);
  }
  plan.on_device().operation.push_back(dispatch(plan, "spread", count, {&input, &output, scanned_sums}));
}

gpu::Dispatch ScanKernels::dispatch(Plan& plan, const std::string& shader, std::uint64_t count,
                                    std::vector<const gpu::Buffer*> buffers) const {
  struct Constants {
    std::uint32_t vectors;
    std::uint32_t tiles;
  };
  const Tuning& tuning = plan.tuning;
  const Constants constants{static_cast<std::uint32_t>(divide_up(count, 4)),
                            static_cast<std::uint32_t>(divide_up(count, tile_elements(tuning)))};
  const bool exclusive = exclusive_ && count == n_ && shader != "reduce";  // the levels above are inclusive
  const std::uint64_t subgroups =
      tuning.at("local_size") / (tuning.contains("lanes") ? tuning.at("lanes") : 1);
  return {.kernel = lanes_.kernel(plan, "scan/" + shader + "." + std::string(type_.name),
                                  tuning.at("local_size"), {tuning.at("vectors"), exclusive}, 8 * subgroups),
          .groups = constants.tiles,
          .constants = constants,
          .buffers = std::move(buffers),
          .phase = shader};
}

results::Fields ScanKernels::findings(const Plan& plan) const {
  if (algorithm_ != Algorithm::kSinglePass) {
    return {};
  }
  struct Counters {
    std::uint32_t next_ticket;
    std::uint32_t launches;
    std::uint32_t fallbacks;
  };
  double share = 0;
  plan.scratch.front()->read<Counters>(1, [&](std::uint64_t /*first*/, std::span<const Counters> counters) {
    const std::uint64_t tiles =
        std::max(counters[0].launches, 1U) * plan.on_device().operation.front().groups;
    share = counters[0].fallbacks / static_cast<double>(tiles);
  });
  return {{"fallbacks_per_tile", share}};
}

std::uint64_t ScanKernels::tile_elements(const Tuning& tuning) {
  return std::uint64_t{4} * tuning.at("local_size") * tuning.at("vectors");
}

std::uint64_t ScanKernels::scratch_bytes(const Case& c) {
  const std::uint64_t pinned =
      std::uint64_t{4} * c.pinned("local_size").value_or(kSmallestTile / 4) * c.pinned("vectors").value_or(1);
  return (*c.n / std::min(pinned, kSmallestTile) + 2) * 2 * kStateBytes;
}

}  // namespace vkbench::scan
