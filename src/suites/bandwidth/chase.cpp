#include <numeric>

#include "suites/bandwidth/bandwidth.h"
#include "workload/checks.h"
#include "workload/stream.h"

namespace vkbench::bandwidth {
namespace {

/// One invocation follows a random cycle through the buffer's lines of 128 bytes.
class Chase final : public Workload {
 public:
  Chase(gpu::Device& device, const Case& c)
      : cold_(c.cold),
        next_(divide_up(*c.n, kLine)),
        chain_(device, padded_bytes(c)),
        place_(device, 2 * sizeof(Word)),
        device_(device) {
    // Sattolo's shuffle leaves a single cycle.
    std::ranges::iota(next_, 0);
    for (std::size_t i = next_.size() - 1; i > 0; --i) {
      std::swap(next_[i], next_[random_bits(c.seed, i) % i]);
    }
    const auto word = [&](std::uint64_t i) {
      return static_cast<Word>(i % kLine == 0 ? std::uint64_t{next_[i / kLine]} * kLine
                                              : random_bits(c.seed, i));
    };
    chain_.write(*c.n, computed<Word>(word));
    place_.fill(0);
  }

  Plan plan(const Tuning& tuning) override {
    Plan plan{.tuning = tuning, .work = kSteps, .working_set = chain_.bytes()};
    plan.on_device().operation = {
        {.kernel = {"bandwidth/chase"}, .groups = 1, .constants = kSteps, .buffers = {&chain_, &place_}}};
    if (!cold_) {
      // One launch visits too few lines to fill a large cache.
      const StreamShape shape{.vectors = 8};
      const gpu::Buffer& sums =
          plan.allocate(device_, sizeof(Word) * divide_up(chain_.bytes(), shape.tile_bytes()));
      plan.on_device().before_operation = {stream_dispatch(Move::kRead, chain_, sums, shape)};
    }
    return plan;
  }

  void reset(const Plan& /*plan*/) override { place_.fill(0); }

  Mismatch verify(const Plan& /*plan*/) override {
    std::vector<Word> place_and_sum(2);
    for (std::uint32_t step = 0; step < kSteps; ++step) {
      place_and_sum[0] = next_[place_and_sum[0] / kLine] * kLine;
      place_and_sum[1] += place_and_sum[0];
    }
    return check_equal(from_vector(place_and_sum), reader<Word>(place_, 2));
  }

 private:
  static constexpr std::uint32_t kLine = 32;
  static constexpr std::uint32_t kSteps = 1U << 14U;

  bool cold_;
  std::vector<Word> next_;
  gpu::Buffer chain_;
  gpu::Buffer place_;
  gpu::Device& device_;
};

}  // namespace

Variant latency() {
  return {.name = "latency",
          .metric = {.unit = "loads/s", .time_of = "load", .shows_working_set = true},
          .types = {kU32},
          .sizes = "2^12..2^28:x16",
          .largest_on_cpu = 1U << 24U,
          .needs = needs_of_one_buffer,
          .create = create<Chase>()};
}

}  // namespace vkbench::bandwidth
