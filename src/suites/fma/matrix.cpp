// The matrix kernel. Its factors hold -1, 0 and 1, and it adds A * B and -A * B in turn, except that each
// body ends with a second A * B. So every sum is a small integer, exact in any type, that counts the bodies.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "gpu/bringup/matrix.h"
#include "suites/fma/family.h"
#include "support/error.h"
#include "workload/lanes.h"
#include "workload/source.h"

namespace vkbench::fma {
namespace {

using gpu::Feature;

constexpr std::uint32_t kUnroll = 16;
constexpr std::uint32_t kMostHalfMatrixBodies = 1000;  // each gains 2, and f16 is exact up to 2048

class Matrices final : public FmaFamily {
 public:
  Matrices(gpu::Device& device, const Case& c)
      : device_(device), type_(c.type), accumulator_(Element::named(c.choice("accumulator"))), seed_(c.seed) {
    if (!device.adapter().has(Feature::kMatrix)) {
      throw Unsupported("the device lacks cooperativeMatrix");
    }
    shapes_ = gpu::matrix_shapes(device.adapter());
    std::erase_if(shapes_, [&](const gpu::MatrixShape& s) {
      return s.a != type_.name || s.b != type_.name || s.c != accumulator_.name ||
             s.result != accumulator_.name || s.saturating;
    });
    if (shapes_.empty()) {
      throw Unsupported(fmt::format("the device lists no matrix shape for {} with {} accumulators",
                                    type_.name, accumulator_.name));
    }
    lanes_ = device.subgroup_width();
    // Lavapipe lists its shapes at any width, and crashes at those that are not theirs.
    if (lanes_ == 0 || (device.adapter().is_software() && lanes_ != shapes_.front().m)) {
      throw Unsupported("the device's subgroups cannot hold its matrices");
    }
  }

  std::vector<Tuning> candidates() const override {
    std::vector<Tuning> tunings;
    for (const gpu::MatrixShape& s : shapes_) {
      for (const std::uint32_t accum : {4, 8}) {
        tunings.push_back({{"rows", s.m},
                           {"columns", s.n},
                           {"depth", s.k},
                           {"accum", accum},
                           {"local_size", fit_local_size(device_, 128, true)}});
      }
    }
    return tunings;
  }

  FmaKernel kernel(Plan& plan) const override {
    const Tuning& t = plan.tuning;
    const std::uint32_t m = t.at("rows");
    const std::uint32_t n = t.at("columns");
    const std::uint32_t k = t.at("depth");
    const std::uint32_t local_size = t.at("local_size");
    if (std::ranges::none_of(shapes_, [&](const auto& s) { return s.m == m && s.n == n && s.k == k; })) {
      throw Unsupported("the device does not list that matrix shape");
    }
    if (local_size % lanes_ != 0 || t.at("work_items") % local_size != 0) {
      throw Unsupported("matrices need whole workgroups of whole subgroups");
    }
    if (accumulator_ == kF16 && t.at("chunk_iters") / kUnroll > kMostHalfMatrixBodies) {
      throw Unsupported("f16 can count at most " + std::to_string(kMostHalfMatrixBodies * kUnroll) +
                        " iterations in a chunk");
    }
    std::vector<std::uint8_t> bytes;
    for (std::uint32_t i = 0; i < 2 * m * k + k * n; ++i) {
      append(bytes, i < m * k       ? left(i)
                    : i < 2 * m * k ? -left(i - m * k)
                                    : right((i - 2 * m * k) / n, (i - 2 * m * k) % n, k));
    }
    const gpu::Buffer& factors = plan.allocate(device_, bytes.size());
    factors.write(bytes.size(), from_vector(bytes));
    const Feature type = type_ == kF16  ? Feature::kFloat16
                         : type_ == kI8 ? Feature::kInt8
                                        : Feature::kBfloat16Matrix;
    return {.kernel = {.shader = fmt::format("fma/matrix.{}_{}", type_.name, accumulator_.name),
                       .local_size = local_size,
                       .constants = {t.at("accum"), kUnroll, m, n, k, lanes_},
                       .shared_bytes = std::uint64_t{4} * m * n * (local_size / lanes_),
                       .subgroup_operations = VK_SUBGROUP_FEATURE_BASIC_BIT,
                       .features = {type}},
            .seed_mask = kSeeds - 1,
            .operations = std::uint64_t{2} * m * n * k * t.at("accum") / lanes_,
            .operands = &factors};
  }

  std::vector<std::uint32_t> checksums(const Tuning& t, const FmaLoop& loop) const override {
    const std::uint32_t n = t.at("columns");
    const std::uint32_t depth = t.at("depth");
    std::vector<std::uint32_t> sums(lanes_);
    for (std::uint32_t i = 0; i < t.at("rows") * n; ++i) {
      std::uint32_t product = 0;
      for (std::uint32_t k = 0; k < depth; ++k) {
        product += left(i / n * depth + k) * right(k, i % n, depth);
      }
      for (std::uint32_t chain = 0; chain < t.at("accum"); ++chain) {
        sums[i % lanes_] += (chain % kSeeds + product * (2 * loop.bodies() + loop.rest())) * (2 * i + 1);
      }
    }
    return sums;
  }

 private:
  int left(std::uint32_t index) const { return static_cast<int>(random_bits(seed_, index) % 3) - 1; }

  /// For f16 accumulators each column has one entry, which keeps the product within -1..1.
  int right(std::uint32_t row, std::uint32_t column, std::uint32_t depth) const {
    return accumulator_ == kF16 && row != column % depth           ? 0
           : (random_bits(~seed_, column * depth + row) & 1U) != 0 ? 1
                                                                   : -1;
  }

  void append(std::vector<std::uint8_t>& bytes, int value) const {
    if (type_ == kI8) {
      bytes.push_back(static_cast<std::uint8_t>(value));
      return;
    }
    const std::uint32_t one = type_ == kF16 ? 0x3c00 : 0x3f80;
    const std::uint32_t bits = (value != 0 ? one : 0) | (value < 0 ? 0x8000 : 0);
    bytes.insert(bytes.end(), {static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8U)});
  }

  gpu::Device& device_;
  Element type_;
  Element accumulator_;
  std::uint64_t seed_;
  std::vector<gpu::MatrixShape> shapes_;
  std::uint32_t lanes_ = 0;
};

}  // namespace

std::unique_ptr<FmaFamily> matrix_family(gpu::Device& device, const Case& c) {
  return std::make_unique<Matrices>(device, c);
}

}  // namespace vkbench::fma
