#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "benchmarks/checks.h"
#include "benchmarks/lanes.h"
#include "support/arithmetic.h"
#include "support/error.h"

namespace vkbench::benchmarks {
namespace {

// Chains start just above 2^23, where floats are one apart. There a * x is x + 1 and a small fraction, and
// b is 1 and a fraction, and the two fractions stay under a half. So each step adds exactly 2, fused or not,
// rounded to nearest or toward zero, and the result counts the steps. Steps that a compiler has merged
// would add their fractions up before rounding, and give another result.
constexpr float kA = 1 + 0x1p-23F;
constexpr float kB = 1.3125F;
constexpr std::uint32_t kFirstBits = std::bit_cast<std::uint32_t>(0x1p23F);
constexpr std::uint32_t kItemMask = (1U << 17U) - 1;
constexpr std::uint32_t kLongestChunk = 1U << 19U;  // beyond it the fractions would reach a half

// Calibration lengthens the loop until the work around it is negligible, and then adds work items.
constexpr std::uint32_t kFirstChunk = 32;
constexpr std::uint32_t kCalibratedChunk = 4096;
constexpr std::uint32_t kFirstItems = 1024;
constexpr std::uint32_t kCalibratedItems = 1U << 24U;

constexpr std::uint32_t kMostDispatches = 1U << 16U;
constexpr std::uint32_t kFmasPerLoop = 512;

struct Constants {
  std::uint32_t iters;
  std::uint32_t work_items;
  float a = kA;
  float b = kB;
  std::uint32_t first_bits = kFirstBits;
  std::uint32_t item_mask = kItemMask;
};

class FmaFlops final : public Workload {
 public:
  FmaFlops(gpu::Device& device, Case c) : device_(device), case_(std::move(c)) {}

  std::vector<Tuning> candidates() const override {
    std::vector<Tuning> tunings;
    for (const auto& [accum, local_size, explicit_fma] :
         {std::tuple{16U, 128, 0U}, {16, 128, 1}, {8, 256, 0}, {4, 64, 0}, {1, 128, 0}}) {
      tunings.push_back({{"accum", accum},
                         {"local_size", fit_local_size(device_, local_size)},
                         {"explicit_fma", explicit_fma},
                         {"work_items", static_cast<std::uint32_t>(case_.n.value_or(kFirstItems))},
                         {"chunk_iters", kFirstChunk}});
    }
    return tunings;
  }

  std::optional<Tuning> doubled(const Tuning& tuning) const override {
    Tuning larger = tuning;
    const std::uint32_t longest =
        std::min(kCalibratedChunk, case_.pinned("iters").value_or(kCalibratedChunk));
    if (!case_.pinned("chunk_iters") && tuning.at("chunk_iters") < longest) {
      larger["chunk_iters"] *= 2;
    } else if (!case_.n && tuning.at("work_items") < kCalibratedItems) {
      larger["work_items"] *= 2;
    } else {
      return std::nullopt;
    }
    return larger;
  }

  Plan trial(const Tuning& tuning) override {
    const Tuning whole = completed(tuning);
    return plan_iterations(whole, whole.at("chunk_iters"));
  }

  Plan plan(const Tuning& tuning) override {
    const Tuning whole = completed(tuning);
    return plan_iterations(whole, whole.at("iters"));
  }

  void reset(const Plan& plan) override { plan.scratch.front()->fill(kPoison); }

  Mismatch verify(const Plan& plan) override {
    const std::uint32_t chains = plan.tuning.at("accum");
    const std::uint32_t steps = plan.tuning.at("iters");
    const auto chunks = static_cast<std::uint32_t>(plan.operation.size());
    const auto expected = computed<std::uint32_t>([=](std::uint64_t item) {
      const std::uint32_t starts =
          chains * (kFirstBits + (static_cast<std::uint32_t>(item) & kItemMask)) + chains * (chains - 1) / 2;
      return kPoison + chunks * starts + chains * 2 * steps;
    });
    const Mismatch mismatch =
        check_equal(expected, reader<std::uint32_t>(*plan.scratch.front(), plan.tuning.at("work_items")));
    return mismatch ? Mismatch(*mismatch + "; the loop may have run short or been folded") : std::nullopt;
  }

 private:
  /// Unless pinned, the iterations are one chunk.
  Tuning completed(Tuning tuning) const {
    std::uint32_t& chunk = tuning.at("chunk_iters");
    const std::uint32_t iters = tuning["iters"] = case_.pinned("iters").value_or(chunk);
    chunk = std::min(chunk, iters);
    return tuning;
  }

  Plan plan_iterations(const Tuning& tuning, std::uint32_t iters) {
    const std::uint32_t items = tuning.at("work_items");
    const std::uint32_t chains = tuning.at("accum");
    const std::uint32_t chunk = tuning.at("chunk_iters");
    if (divide_up(iters, chunk) > kMostDispatches) {
      throw Unsupported(fmt::format("{} iterations in chunks of {} exceed the limit of {} dispatches", iters,
                                    chunk, kMostDispatches));
    }
    const std::uint32_t unroll = std::bit_floor(std::clamp(kFmasPerLoop / chains, 1U, kFirstChunk));
    const gpu::Kernel kernel{
        "fma_flops/alu", tuning.at("local_size"), {chains, unroll, tuning.at("explicit_fma")}};
    Plan plan{.tuning = tuning,
              .work = std::uint64_t{2} * items * chains * iters,
              .working_set = std::uint64_t{4} * items};
    const gpu::Buffer& sums = plan.allocate(device_, plan.working_set);
    for (std::uint32_t done = 0; done < iters; done += chunk) {
      const Constants constants{std::min(chunk, iters - done), items};
      plan.operation.push_back({kernel, divide_up(items, kernel.local_size), constants, {&sums}});
    }
    return plan;
  }

  gpu::Device& device_;
  Case case_;
};

}  // namespace

Benchmark fma_flops() {
  const auto flag = [](const char* name, std::uint32_t most, const char* help) {
    return Parameter{.name = name, .most = most, .role = Parameter::Role::kTuningFlag, .help = help};
  };
  return {
      .name = "fma-flops",
      .summary = "Fused multiply-add: the arithmetic peak",
      .example = "vkbench fma-flops --accum 1..16",
      .unit = "FLOP/s",
      .size_alias = "work-items",
      .variants = {{.name = "alu",
                    .types = {"f32"},
                    .parameters =
                        {flag("iters", 1U << 22U, "Iterations of each chain; default one chunk"),
                         flag("chunk_iters", kLongestChunk, "Iterations in one dispatch; default calibrated"),
                         flag("accum", 1024, "Independent chains in each work item; default tuned"),
                         flag("local_size", kLocalSize.most, "Work items in a workgroup; default tuned"),
                         {.name = "explicit_fma", .least = 0, .most = 1}}}},
      .needs =
          [](const Case& c) {
            const std::uint64_t bytes = 4 * c.n.value_or(kCalibratedItems);
            return Needs{.largest_buffer = bytes, .device_bytes = bytes};
          },
      .create = [](gpu::Device* device, const Case& c) -> std::unique_ptr<Workload> {
        return std::make_unique<FmaFlops>(*device, c);
      }};
}

}  // namespace vkbench::benchmarks
