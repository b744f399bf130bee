#include "benchmarks/array_workload.h"
#include "benchmarks/hotsort_kernels.h"
#include "support/arithmetic.h"

namespace vkbench::benchmarks {
namespace {

std::uint64_t capacity(const Case& c) { return round_up(*c.n, HotsortKernels::kLargestSlab); }

template <typename T>
Source<T> seeded(std::uint64_t seed) {
  return computed<T>([seed](std::uint64_t i) { return static_cast<T>(random_bits(seed, i)); });
}

template <typename T>
class Sort final : public ArrayWorkload<T> {
 public:
  Sort(gpu::Device* device, const Case& c) : ArrayWorkload<T>(device, c, seeded<T>(c.seed), capacity(c)) {
    if (device != nullptr) {
      kernels_.emplace(*device, c);
    }
  }

  std::vector<Tuning> candidates() const override {
    return kernels_ ? kernels_->candidates() : Workload::candidates();
  }

  Plan plan(const Tuning& tuning) override {
    Plan plan{.tuning = tuning, .work = this->n_, .working_set = (kernels_ ? 2 : 1) * sizeof(T) * this->n_};
    if (kernels_) {
      kernels_->plan(plan, *this->input_, *this->output_);
    } else {
      plan.before_call = [this] { refill(); };
      plan.call = [this] { host_sort<T>(this->host_output_, this->parallel()); };
    }
    return plan;
  }

  Mismatch verify(const Plan& /*plan*/) override {
    return check_sort(this->source_, this->n_, this->output());
  }

 private:
  /// A branch predictor learns a small input that is sorted again and again, and makes it six times as quick.
  /// Random keys can start anywhere, but the order of a user's keys is part of the work.
  void refill() {
    const auto& keys = this->host_input_;
    const std::uint64_t start = this->case_.input ? 0 : mix(++refills_) % keys.size();
    std::rotate_copy(keys.begin(), keys.begin() + static_cast<std::ptrdiff_t>(start), keys.end(),
                     this->host_output_.begin());
  }

  std::uint64_t refills_ = 0;
  std::optional<HotsortKernels> kernels_;
};

Needs needs(const Case& c) {
  const std::uint64_t bytes = capacity(c) * element_bytes(c.type);
  if (c.variant->protocol == Protocol::kHost) {
    return {.host_bytes = 3 * bytes};  // the parallel sort merges through a copy
  }
  return {.largest_buffer = bytes, .device_bytes = 2 * bytes};
}

std::unique_ptr<Workload> create(gpu::Device* device, const Case& c) {
  if (c.type == "u64") {
    return std::make_unique<Sort<std::uint64_t>>(device, c);
  }
  return std::make_unique<Sort<std::uint32_t>>(device, c);
}

}  // namespace

Benchmark hotsort() {
  const Parameter keys{.name = "keys", .least = 2, .most = 32, .power_of_two = true};
  const Parameter merge_keys{.name = "merge_keys", .least = 2, .most = 64, .power_of_two = true};
  const std::vector<std::string> types{"u32", "u64"};
  const std::string sizes = "2^12..2^24:x16";
  return {.name = "hotsort",
          .summary = "Sorting of unsigned keys",
          .example = "vkbench hotsort --type u32 --input keys.bin --dump sorted.bin",
          .unit = "keys/s",
          .variants = {{"hotsort",
                        Protocol::kDeviceTime,
                        types,
                        {kLocalSize, kLanes, keys, merge_keys},
                        sizes,
                        1U << 18U},
                       {"cpu-seq", Protocol::kHost, types, {}, sizes, 1U << 20U},
                       {"cpu-par", Protocol::kHost, types, {}, sizes, 1U << 20U}},
          .needs = needs,
          .create = create,
          .check_input = [](const Case& /*any keys will do*/) {}};
}

}  // namespace vkbench::benchmarks
