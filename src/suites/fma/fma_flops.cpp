#include <fmt/format.h>

#include <algorithm>

#include "suites/fma/family.h"
#include "suites/registry.h"
#include "support/arithmetic.h"
#include "support/error.h"
#include "workload/checks.h"
#include "workload/lanes.h"
#include "workload/user_shader.h"

namespace vkbench::fma {
namespace {

// Calibration lengthens the loop until the work around it is negligible, and then adds work items.
constexpr std::uint32_t kFirstChunk = 64;
constexpr std::uint32_t kCalibratedChunk = 4096;
constexpr std::uint32_t kFirstItems = 1024;
constexpr std::uint32_t kCalibratedItems = 1U << 24U;

constexpr std::uint32_t kLongestChunk = 1U << 19U;  // beyond it the fractions of f32 would reach a half
constexpr std::uint32_t kMostDispatches = 1U << 16U;
constexpr std::uint32_t kShortestScaling = 512;  // iterations that outweigh the work around the loop

struct FmaConstants {
  std::uint32_t iters;
  std::uint32_t work_items;
  std::uint64_t a;
  std::uint64_t b;
  std::uint64_t seed_mask;
};

class FmaFlops final : public Workload {
 public:
  FmaFlops(gpu::Device& device, const Case& c)
      : device_(device),
        case_(c),
        family_(c.shader                      ? user_family(device, c)
                : c.variant->name == "matrix" ? matrix_family(device, c)
                                              : chain_family(device, c)) {}

  std::vector<Tuning> candidates() const override {
    std::vector<Tuning> tunings = family_->candidates();
    for (Tuning& tuning : tunings) {
      tuning.insert({{"work_items", static_cast<std::uint32_t>(case_.n.value_or(kFirstItems))},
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

  void reset(const Plan& plan) override { plan.scratch.back()->fill(kPoison); }

  bool checks_output() const override { return !case_.shader; }

  Mismatch verify(const Plan& plan) override {
    if (!checks_output()) {
      return check_written(reader<std::uint32_t>(*plan.scratch.back(), plan.tuning.at("work_items")));
    }
    const std::uint32_t iters = plan.tuning.at("iters");
    const std::uint32_t chunk = plan.tuning.at("chunk_iters");
    const std::uint32_t unroll = plan.operation.front().kernel.constants.at(1);
    const std::vector<std::uint32_t> whole = family_->checksums(plan.tuning, {chunk, unroll});
    const std::vector<std::uint32_t> last = family_->checksums(plan.tuning, {iters % chunk, unroll});
    const auto expected = computed<std::uint32_t>([&](std::uint64_t item) {
      return kPoison + iters / chunk * whole[item % whole.size()] +
             (iters % chunk > 0 ? last[item % last.size()] : 0);
    });
    const Mismatch mismatch =
        check_equal(expected, reader<std::uint32_t>(*plan.scratch.back(), plan.tuning.at("work_items")));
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
    const std::uint32_t chunk = tuning.at("chunk_iters");
    if (divide_up(iters, chunk) > kMostDispatches) {
      throw Unsupported(fmt::format("{} iterations in chunks of {} exceed the limit of {} dispatches", iters,
                                    chunk, kMostDispatches));
    }
    Plan plan{.tuning = tuning, .working_set = std::uint64_t{4} * items};
    const FmaKernel fma = family_->kernel(plan);
    plan.work = fma.operations * items * iters;
    const gpu::Buffer* sums = &plan.allocate(device_, plan.working_set);
    std::vector<const gpu::Buffer*> buffers{sums, fma.operands != nullptr ? fma.operands : sums};
    buffers.resize(fma.kernel.user ? fma.kernel.user->bindings.size() : buffers.size());
    const auto dispatch = [&](std::uint32_t steps) {
      return gpu::Dispatch{fma.kernel, divide_up(items, fma.kernel.local_size),
                           FmaConstants{steps, items, fma.a, fma.b, fma.seed_mask}, buffers};
    };
    for (std::uint32_t done = 0; done < iters; done += chunk) {
      plan.operation.push_back(dispatch(std::min(chunk, iters - done)));
      if (chunk >= kShortestScaling) {
        plan.half_operation.push_back(dispatch(std::min(chunk, iters - done) / 2));
      }
    }
    return plan;
  }

  gpu::Device& device_;
  Case case_;
  std::unique_ptr<FmaFamily> family_;
};

bool has_accumulator(const Case& c) {
  const std::string accumulator = c.choice("accumulator");
  return c.type == "i8" ? accumulator == "i32" : accumulator == "f32" || accumulator == c.type;
}

}  // namespace

Benchmark benchmark() {
  const auto flag = [](const char* name, std::uint32_t most, const char* help) {
    return Parameter{.name = name, .most = most, .role = Parameter::Role::kTuningFlag, .help = help};
  };
  const auto with_loop = [&](std::vector<Parameter> own) {
    own.insert(own.begin(),
               {flag("iters", 1U << 22U, "Iterations of each chain; default one chunk"),
                flag("chunk_iters", kLongestChunk, "Iterations in one dispatch; default calibrated"),
                flag("accum", 1024, "Independent chains in each work item; default tuned"),
                flag("local_size", kLocalSize.most, "Work items in a workgroup; default tuned")});
    return own;
  };
  const Parameter body{.name = "body", .most = 4096};
  Parameter accumulator =
      Parameter::choice("accumulator", {"f32", "f16", "i32"}, "matrix: the type of the sums");
  accumulator.always_named = true;
  return {.name = "fma-flops",
          .summary = "Multiply-adds, dot products and matrix products: the arithmetic peaks",
          .example = "vkbench fma-flops --type f32 --accum 1..16",
          .unit = "FLOP/s",
          .size_alias = "work-items",
          .variants = {{.name = "alu",
                        .types = {"f32", "f16", "f64", "i32", "i16", "i64"},
                        .parameters = with_loop({body,
                                                 {.name = "width", .most = 4, .power_of_two = true},
                                                 {.name = "explicit_fma", .least = 0, .most = 1},
                                                 {.name = "coupled", .least = 0, .most = 1}})},
                       {.name = "dot", .types = {"i8"}, .parameters = with_loop({body})},
                       {.name = "dot-sat", .types = {"i8"}, .parameters = with_loop({body})},
                       {.name = "matrix",
                        .types = {"f16", "bf16", "i8"},
                        .parameters = with_loop({accumulator,
                                                 {.name = "rows", .most = 256},
                                                 {.name = "columns", .most = 256},
                                                 {.name = "depth", .most = 256}}),
                        .exists = has_accumulator,
                        .moves_clock = true}},
          .needs =
              [](const Case& c) {
                const std::uint64_t bytes = 4 * c.n.value_or(kCalibratedItems);
                return Needs{.largest_buffer = bytes, .device_bytes = bytes};
              },
          .create = [](gpu::Device* device, const Case& c) -> std::unique_ptr<Workload> {
            return std::make_unique<FmaFlops>(*device, c);
          },
          .options = shader_options(),
          .elaborate = take_fma_shader};
}

}  // namespace vkbench::fma
