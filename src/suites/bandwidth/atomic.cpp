#include "suites/bandwidth/bandwidth.h"
#include "support/error.h"
#include "workload/checks.h"
#include "workload/lanes.h"

namespace vkbench::bandwidth {
namespace {

/// Adds to each of n counters, and repeats that within one dispatch. Few counters are contended.
class AtomicAdds final : public Workload {
 public:
  AtomicAdds(gpu::Device& device, const Case& c)
      : device_(device), case_(c), n_(*c.n), counters_(device, padded_bytes(c)) {}

  std::vector<Tuning> candidates() const override {
    return {{{"local_size", fit_local_size(device_, 256)}, {"repeats", 1}}};
  }

  /// A repeat would find a cold cache warm.
  std::optional<Tuning> doubled(const Tuning& tuning) const override {
    return case_.cold ? std::nullopt : with_double(case_, tuning, "repeats", kMostAdds / n_);
  }

  Plan plan(const Tuning& tuning) override {
    struct Constants {
      std::uint32_t counters, adds;
    };
    const std::uint64_t adds = n_ * tuning.at("repeats");
    if (adds > kMostAdds) {
      throw Unsupported("one dispatch can make at most 2^31 atomic adds");
    }
    const gpu::Kernel kernel{.shader = "bandwidth/atomic",
                             .local_size = tuning.at("local_size"),
                             .constants = {kAddsOfInvocation}};
    const gpu::Dispatch dispatch{
        .kernel = kernel,
        .groups = divide_up(adds, std::uint64_t{kernel.local_size} * kAddsOfInvocation),
        .constants = Constants{.counters = static_cast<Word>(n_), .adds = static_cast<Word>(adds)},
        .buffers = {&counters_}};
    return {.tuning = tuning,
            .work = n_,
            .working_set = sizeof(Word) * n_,
            .repeats = tuning.at("repeats"),
            .action = DeviceWork{.operation = {dispatch}}};
  }

  void reset(const Plan& /*plan*/) override { counters_.fill(kPoison); }

  /// Counter i gains i + 1, then n + i + 1, and so on. A lost or doubled add changes its sum.
  Mismatch verify(const Plan& plan) override {
    const std::uint64_t repeats = plan.repeats;
    const auto expected = computed<Word>([&](std::uint64_t i) {
      return static_cast<Word>(kPoison + repeats * (i + 1) + n_ * (repeats * (repeats - 1) / 2));
    });
    return check_equal(expected, reader<Word>(counters_, n_));
  }

  static constexpr std::uint32_t kMostAdds = 1U << 31U;

 private:
  static constexpr std::uint32_t kAddsOfInvocation = 16;

  gpu::Device& device_;
  Case case_;
  std::uint64_t n_;
  gpu::Buffer counters_;
};

}  // namespace

Variant atomic() {
  return {.name = "atomic",
          .metric = {.unit = "atomics/s",
                     .may_fit_cache = true,
                     .shows_working_set = true,
                     .headline = "Atomic adds"},
          .types = {kU32},
          .parameters = {kLocalSize, {.name = "repeats", .most = AtomicAdds::kMostAdds}},
          .sizes = "1,2^10..2^26:x256",
          .largest_on_cpu = 1U << 20U,
          .needs = needs_of_one_buffer,
          .create = create<AtomicAdds>()};
}

}  // namespace vkbench::bandwidth
