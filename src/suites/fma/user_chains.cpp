// A user's shader as a peak kernel. What it computes is unknown, so its rows are not verified.
#include <algorithm>
#include <array>
#include <bit>

#include "suites/fma/family.h"
#include "support/error.h"
#include "workload/user_shader.h"

namespace vkbench::fma {
namespace {

/// x * a + b then tends to 1 from anywhere, and never overflows.
constexpr std::array kFactorAndAddend{1 - 0x1p-10F, 0x1p-10F};

/// Only the shader knows which counts it supports, so they are not tuned.
std::uint32_t accumulators(const Case& c) {
  if (c.shader->local_size_ids[0] == 0) {
    throw UsageError(
        c.shader->quoted() +
        " has its workgroup size in specialization constant 0, which is for the accumulator count");
  }
  const auto& constants = c.shader->constants;
  const auto found = std::ranges::find_if(constants, [](const auto& each) { return each.id == 0; });
  const double declared = found != constants.end() ? found->standard_value() : 0;
  if (!c.pinned("accum") && (declared < 1 || !c.variant->find("accum")->allows(
                                                 static_cast<std::uint64_t>(std::min(declared, 1e9))))) {
    throw UsageError(
        c.shader->quoted() +
        " has no accumulator count in specialization constant 0; declare one, or give it with --accum");
  }
  return c.pinned("accum") ? c.pins.at("accum") : static_cast<std::uint32_t>(declared);
}

class UserChains final : public FmaFamily {
 public:
  UserChains(gpu::Device& device, Case c) : device_(device), case_(std::move(c)) {}

  std::vector<Tuning> candidates() const override {
    std::vector<Tuning> tunings = user_candidates(device_, case_, {256, 128});
    for (Tuning& tuning : tunings) {
      tuning["accum"] = accumulators(case_);
    }
    return tunings;
  }

  FmaKernel kernel(Plan& plan) const override {
    const std::uint32_t accum = plan.tuning.at("accum");
    return {.kernel = user_kernel(case_, {{0, accum}}, plan.tuning.at("local_size")),
            .a = std::bit_cast<std::uint64_t>(kFactorAndAddend),
            .operations = std::uint64_t{2} * accum};
  }

  std::vector<std::uint32_t> checksums(const Tuning& /*tuning*/, const FmaLoop& /*loop*/) const override {
    return {};
  }

 private:
  gpu::Device& device_;
  Case case_;
};

}  // namespace

std::unique_ptr<FmaFamily> user_family(gpu::Device& device, const Case& c) {
  return std::make_unique<UserChains>(device, c);
}

void take_fma_shader(std::vector<Case>& cases, const Settings& settings) {
  take_shader(
      cases, settings,
      {.description =
           "floats at binding 0 and the push constants {uint iters; uint work_items; float a; float b}",
       .bindings = 1,
       .push_bytes = 16,
       .tunings = {"iters", "chunk_iters", "accum", "local_size"},
       .check = [](const Case& c) { accumulators(c); }});
}

}  // namespace vkbench::fma
