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

struct Constants {
  std::uint32_t iters;
  std::uint32_t work_items;
  std::uint64_t a;
  std::uint64_t b;
  std::uint64_t seed_mask;
};

using MakeFamily = std::function<std::unique_ptr<FmaFamily>(gpu::Device&, const Case&)>;

class FmaFlops final : public Workload {
 public:
  FmaFlops(gpu::Device& device, const Case& c, const MakeFamily& make_family)
      : device_(device), case_(c), family_(c.shader ? user_family(device, c) : make_family(device, c)) {}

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
    const std::uint32_t unroll = plan.on_device().operation.front().kernel.constants.at(1);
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
    std::vector<const gpu::Buffer*> buffers(fma.kernel.user ? fma.kernel.user->bindings.size() : 2, sums);
    if (fma.operands != nullptr) {
      buffers.back() = fma.operands;
    }
    const auto dispatch = [&](std::uint32_t steps) {
      return gpu::Dispatch{
          .kernel = fma.kernel,
          .groups = divide_up(items, fma.kernel.local_size),
          .constants =
              Constants{
                  .iters = steps, .work_items = items, .a = fma.a, .b = fma.b, .seed_mask = fma.seed_mask},
          .buffers = buffers};
    };
    for (std::uint32_t done = 0; done < iters; done += chunk) {
      plan.on_device().operation.push_back(dispatch(std::min(chunk, iters - done)));
      if (chunk >= kShortestScaling) {
        plan.on_device().half_operation.push_back(dispatch(std::min(chunk, iters - done) / 2));
      }
    }
    return plan;
  }

  gpu::Device& device_;
  Case case_;
  std::unique_ptr<FmaFamily> family_;
};

bool has_accumulator(const Case& c) {
  const Element accumulator = Element::named(c.choice("accumulator"));
  return c.type == kI8 ? accumulator == kI32 : accumulator == kF32 || accumulator == c.type;
}

Variant peak(const char* name, const char* headline, std::vector<Element> types,
             const std::vector<Parameter>& parameters, const MakeFamily& make_family) {
  const auto flag = [](const char* key, std::uint32_t most, const char* help) {
    return Parameter{.name = key, .most = most, .role = Parameter::Role::kTuningFlag, .help = help};
  };
  const std::vector<Parameter> of_loop{
      flag("iters", 1U << 22U, "Iterations of each chain; default those of one dispatch"),
      flag("chunk_iters", kLongestChunk, "Iterations in one dispatch; default calibrated"),
      flag("accum", 1024, "Independent chains in each work item; default tuned"),
      flag("local_size", kLocalSize.most, "Work items in a workgroup; default tuned")};
  return {
      .name = name,
      .metric = {.unit = "FLOP/s", .ceiling = results::Metric::Ceiling::kArithmetic, .headline = headline},
      .types = std::move(types),
      .parameters = joined<Parameter>({of_loop, parameters}),
      .needs =
          [](const Case& c) {
            const std::uint64_t bytes = 4 * c.n.value_or(kCalibratedItems);
            return Needs{.largest_buffer = bytes, .device_bytes = bytes};
          },
      .create = create<FmaFlops>(make_family)};
}

}  // namespace

Benchmark benchmark() {
  const auto chains = [](Step step) {
    return [step](gpu::Device& device, const Case& c) { return chain_family(device, c, step); };
  };
  const Parameter body{.name = "body", .most = 4096};
  Variant alu = peak("alu", "Peak {type}", {kF32, kF16, kF64, kI32, kI16, kI64},
                     {body,
                      {.name = "width", .most = 4, .power_of_two = true},
                      {.name = "explicit_fma", .least = 0, .most = 1},
                      {.name = "coupled", .least = 0, .most = 1}},
                     chains(Step::kMultiplyAdd));
  alu.takes_shader = true;

  Parameter accumulator =
      Parameter::choice("accumulator", {"f32", "f16", "i32"}, "For matrix: the type of the sums");
  accumulator.always_named = true;
  Variant matrix = peak("matrix", "Peak {type} matrix", {kF16, kBf16, kI8},
                        {accumulator,
                         {.name = "rows", .most = 256},
                         {.name = "columns", .most = 256},
                         {.name = "depth", .most = 256}},
                        matrix_family);
  matrix.exists = has_accumulator;
  matrix.moves_clock = true;

  return {.name = "fma-flops",
          .summary = "Arithmetic peaks: multiply-adds, dot products and matrix products",
          .example = "vkbench fma-flops --type f32 --accum 1..16",
          .size_alias = "work-items",
          .variants = {alu, peak("dot", "Peak i8 dot product", {kI8}, {body}, chains(Step::kDot)),
                       peak("dot-sat", "", {kI8}, {body}, chains(Step::kSaturatingDot)), matrix},
          .options = shader_options(),
          .elaborate = take_fma_shader};
}

}  // namespace vkbench::fma
