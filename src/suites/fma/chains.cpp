// The alu and dot kernels. Every one of them gives an exact result that depends on how many steps were taken.
#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "suites/fma/family.h"
#include "support/error.h"
#include "workload/lanes.h"

namespace vkbench::fma {
namespace {

using gpu::Feature;

// f32 and f64 start just above 2^23 or 2^52, where they are one apart. There a * x is x + 1 and a small
// fraction, and b is 1 and a fraction, and the two fractions stay under a half. So each step adds exactly 2,
// fused or not, rounded to nearest or toward zero. Steps that a compiler has merged would add their fractions
// up before rounding, and give another result. Coupled, a step adds a times the neighbour, which rounds to 1
// in the same way.
constexpr double kFloatAddend = 1.3125;
constexpr double kCoupling = 1.25;

// f16 is exact only up to 2048, so its steps go up and down by 3 in turn, and each body gains 1.
constexpr std::uint32_t kHalfStep = 3;
constexpr std::uint64_t kHalfLastAndFactor = 0xc000c000'3c003c00;  // -2 and 1, each twice
constexpr std::uint64_t kHalfDownAndUp = 0xc200c200'42004200;      // -3 and 3
constexpr std::uint32_t kMostHalfBodies = 1800;

// Integers add the square of their neighbour, and dot products its bytes times these. Neither is linear, so
// no two steps can be merged; and either can be undone, so no step is ever forgotten.
constexpr std::uint32_t kSeedFactor = 0x9e3779b1;
constexpr std::uint32_t kDotBytes = 0x4db3'2ac5;

template <typename T, typename Advance>
std::uint32_t simulate(std::uint32_t item, const Tuning& tuning, std::uint32_t iters, const Advance& step) {
  const std::size_t width = tuning.contains("width") ? tuning.at("width") : 1;
  std::vector<T> x(tuning.at("accum"));
  for (std::uint32_t k = 0; k < x.size(); ++k) {
    const std::uint32_t seed = (item + k) % kSeeds * kSeedFactor + k;  // wraps, as in the shader
    x[k] = static_cast<T>(seed);
  }
  for (std::uint32_t i = 0; i < iters; ++i) {
    for (std::size_t k = 0; k < x.size(); ++k) {
      x[k] = step(x[k], x[k + width < x.size() ? k + width : k + width - x.size()]);
    }
  }
  return std::accumulate(x.begin(), x.end(), 0U, [](std::uint32_t sum, std::uint64_t value) {
    return sum + static_cast<std::uint32_t>(value + (value >> 32U));
  });
}

template <typename T>
T add_square(T value, T neighbour) {
  return static_cast<T>(value + std::uint64_t{neighbour} * neighbour);
}

std::int64_t add_dot(std::uint32_t value, std::uint32_t neighbour) {
  std::int64_t sum = static_cast<std::int32_t>(value);
  for (std::uint32_t shift = 0; shift < 32; shift += 8) {
    sum += std::int64_t{static_cast<std::int8_t>(neighbour >> shift)} *
           static_cast<std::int8_t>(kDotBytes >> shift);
  }
  return sum;
}

class Chains final : public FmaFamily {
 public:
  Chains(gpu::Device& device, const Case& c, Step step) : device_(device), step_(step), type_(c.type) {}

  std::vector<Tuning> candidates() const override {
    struct Shape {
      std::uint32_t vectors, width, local_size, body, explicit_fma = 0, coupled = 0;
    };
    const std::uint32_t packed = type_.bytes() == 2 ? 2 : 1;
    std::vector<Tuning> tunings;
    for (const Shape& s : std::vector<Shape>{
             {.vectors = 16, .width = packed, .local_size = 128, .body = 512},
             {.vectors = 16, .width = packed, .local_size = 128, .body = 1024, .explicit_fma = 1},
             {.vectors = 6, .width = 4, .local_size = 128, .body = 512, .explicit_fma = 1},
             {.vectors = 8, .width = packed, .local_size = 256, .body = 1024, .coupled = 1},
             {.vectors = 2, .width = 4, .local_size = 64, .body = 256, .explicit_fma = 1},
             {.vectors = 1, .width = 1, .local_size = 128, .body = 32}}) {
      const std::uint32_t width = step_ == Step::kMultiplyAdd ? s.width : 1;
      Tuning& t = tunings.emplace_back(Tuning{{"accum", s.vectors * s.width},
                                              {"local_size", fit_local_size(device_, s.local_size)},
                                              {"body", s.body}});
      if (step_ == Step::kMultiplyAdd) {
        t.insert({{"width", width},
                  {"explicit_fma", is_float() ? s.explicit_fma : 0},
                  {"coupled", can_couple() ? s.coupled : 0}});
      }
    }
    return tunings;
  }

  FmaKernel kernel(Plan& plan) const override {
    const Tuning& t = plan.tuning;
    const std::uint32_t width = step_ == Step::kMultiplyAdd ? t.at("width") : 1;
    if (t.at("accum") % width != 0) {
      throw Unsupported("accum must be a multiple of the width");
    }
    const std::uint32_t chains = t.at("accum") / width;
    const std::uint32_t unroll =
        std::bit_floor(std::clamp(t.at("body") / chains, type_ == kF16 ? 4U : 1U, 64U));
    FmaKernel result{.kernel = {.local_size = t.at("local_size"), .constants = {chains, unroll}},
                     .a = kSeedFactor,
                     .b = kDotBytes,
                     .seed_mask = kSeeds - 1,
                     .operations = std::uint64_t{step_ == Step::kMultiplyAdd ? 2U : 8U} * t.at("accum")};
    if (step_ != Step::kMultiplyAdd) {
      result.kernel.shader = step_ == Step::kDot ? "fma/dot.wraps" : "fma/dot.saturates";
      result.kernel.features = {Feature::kIntegerDotProduct};
      return result;
    }
    for (const auto& [type, feature] : {std::pair{kF16, Feature::kFloat16},
                                        {kF64, Feature::kFloat64},
                                        {kI16, Feature::kInt16},
                                        {kI64, Feature::kInt64}}) {
      if (type == type_) {
        result.kernel.features = {feature};
      }
    }
    result.kernel.shader = "fma/alu." + std::string(type_.name) + "." + std::to_string(width);
    result.kernel.constants.insert(result.kernel.constants.end(), {t.at("explicit_fma"), t.at("coupled")});
    if ((t.at("coupled") == 1 && !can_couple()) || (t.at("explicit_fma") == 1 && !is_float())) {
      throw Unsupported("only floats have explicit_fma, and only f32 and f64 can choose to be coupled");
    }
    if (type_ == kF16 && t.at("chunk_iters") / unroll > kMostHalfBodies) {
      throw Unsupported("f16 can count at most " + std::to_string(kMostHalfBodies * unroll) +
                        " iterations in a chunk");
    }
    if (is_float()) {
      set_float_operands(result, t.at("coupled") == 1);
    }
    return result;
  }

  std::vector<std::uint32_t> checksums(const Tuning& tuning, const FmaLoop& loop) const override {
    std::vector<std::uint32_t> sums(kSeeds);
    for (std::uint32_t item = 0; item < kSeeds; ++item) {
      sums[item] =
          is_float() ? float_checksum(item, tuning, loop) : integer_checksum(item, tuning, loop.iters);
    }
    return sums;
  }

 private:
  bool is_float() const { return type_.scalar.is_float(); }
  bool can_couple() const { return is_float() && type_ != kF16; }

  void set_float_operands(FmaKernel& kernel, bool coupled) const {
    const bool wide = type_ == kF64;
    const double epsilon =
        wide ? std::numeric_limits<double>::epsilon() : std::numeric_limits<float>::epsilon();
    const auto bits = [&](double value) {
      return wide ? std::bit_cast<std::uint64_t>(value)
                  : std::bit_cast<std::uint32_t>(static_cast<float>(value));
    };
    kernel.a = type_ == kF16 ? kHalfLastAndFactor : bits(coupled ? kCoupling * epsilon : 1 + epsilon);
    kernel.b = type_ == kF16 ? kHalfDownAndUp : bits(kFloatAddend);
  }

  std::uint32_t float_checksum(std::uint32_t item, const Tuning& tuning, const FmaLoop& loop) const {
    const std::uint32_t gain =
        type_ == kF16 ? loop.bodies() + kHalfStep * loop.rest() : (2 - tuning.at("coupled")) * loop.iters;
    std::uint32_t sum = 0;
    for (std::uint32_t k = 0; k < tuning.at("accum"); ++k) {
      sum += (item + k) % kSeeds + gain;
    }
    return sum;
  }

  std::uint32_t integer_checksum(std::uint32_t item, const Tuning& tuning, std::uint32_t iters) const {
    if (step_ != Step::kMultiplyAdd) {
      return simulate<std::uint32_t>(
          item, tuning, iters, [saturates = step_ == Step::kSaturatingDot](auto value, auto neighbour) {
            using Limits = std::numeric_limits<std::int32_t>;
            const std::int64_t sum = add_dot(value, neighbour);
            return static_cast<std::uint32_t>(
                saturates ? std::clamp<std::int64_t>(sum, Limits::min(), Limits::max()) : sum);
          });
    }
    if (type_ == kI16) {
      return simulate<std::uint16_t>(item, tuning, iters, add_square<std::uint16_t>);
    }
    return type_ == kI32 ? simulate<std::uint32_t>(item, tuning, iters, add_square<std::uint32_t>)
                         : simulate<std::uint64_t>(item, tuning, iters, add_square<std::uint64_t>);
  }

  gpu::Device& device_;
  Step step_;
  Element type_;
};

}  // namespace

std::unique_ptr<FmaFamily> chain_family(gpu::Device& device, const Case& c, Step step) {
  return std::make_unique<Chains>(device, c, step);
}

}  // namespace vkbench::fma
