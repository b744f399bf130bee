#include "suites/registry.h"
#include "suites/sort/keys.h"
#include "suites/sort/radix_tuning.h"
#include "suites/sort/sort_kernels.h"
#include "support/arithmetic.h"
#include "workload/array_workload.h"

namespace vkbench::sort {
namespace {

/// How a variant sorts.
struct Sorter {
  std::unique_ptr<SortKernels> (*kernels)(gpu::Device&, const Case&) = nullptr;  // none on the host
  std::uint64_t slab = 1;  // its buffers hold a multiple of this many keys
  bool parallel = false;   // on the host
};

/// The first `n` keys of whole slabs, in linear order.
template <typename T>
Reader<T> untransposed(const Reader<T>& slab_order, std::uint64_t n, std::size_t lanes, std::size_t keys) {
  return [=](const gpu::ChunkHandler<const T>& visit) {
    const std::size_t slab = lanes * keys;
    std::vector<T> linear;
    slab_order([&](std::uint64_t first, std::span<const T> slabs) {
      linear.resize(std::min<std::uint64_t>(slabs.size(), n - first));
      for (std::size_t i = 0; i < linear.size(); ++i) {
        linear[i] = slabs[i - i % slab + i % keys * lanes + i % slab / keys];
      }
      visit(first, linear);
    });
  };
}

template <typename T>
class Sort final : public ArrayWorkload<T> {
 public:
  Sort(gpu::Device* device, const Case& c, const Sorter& sorter)
      : ArrayWorkload<T>(device, c, seeded_keys<T>(c.choice("distribution"), c.seed, *c.n),
                         round_up(*c.n, sorter.slab), sorter.parallel) {
    if (device != nullptr) {
      kernels_ = sorter.kernels(*device, c);
    }
  }

  std::vector<Tuning> candidates() const override {
    return kernels_ ? kernels_->candidates() : Workload::candidates();
  }

  Plan plan(const Tuning& tuning) override {
    const bool in_place = !kernels_ || this->case_.argument("in_place", 0) == 1;
    Plan plan{.tuning = tuning, .work = this->n_, .working_set = (in_place ? 1 : 2) * sizeof(T) * this->n_};
    if (kernels_) {
      kernels_->plan(plan, *this->input_, *this->output_);
    } else {
      plan.action = HostCall{.call = [this] { host_sort<T>(this->host_output_, this->parallel_); },
                             .before_call = [this] { refill(); }};
    }
    return plan;
  }

  void reset(const Plan& plan) override {
    ArrayWorkload<T>::reset(plan);
    refills_ = 0;
  }

  results::Fields findings(const Plan& plan) override {
    return kernels_ ? kernels_->findings(plan) : results::Fields{};
  }

  Mismatch verify(const Plan& plan) override {
    // The linear check sees stability only because a seeded pair's value is its index.
    if constexpr (kSortType<T>.pairs) {
      if (this->case_.input) {
        return check_by_sorting(this->source_, this->n_, output(plan));
      }
    }
    return check_sort(this->source_, this->n_, output(plan));
  }

 protected:
  Reader<T> output(const Plan& plan) const override {
    if (this->case_.argument("layout", 0) == 0) {
      return ArrayWorkload<T>::output(plan);
    }
    const std::size_t lanes = plan.tuning.at("lanes");
    const std::size_t keys = plan.tuning.at("keys");
    const auto slab_order = reader<T>(*this->output_, round_up(this->n_, lanes * keys));
    return untransposed(slab_order, this->n_, lanes, keys);
  }

 private:
  /// A branch predictor learns a small input that is sorted again and again, and makes it six times as quick.
  /// So the keys start elsewhere each time, unless their order is part of the work. The checked run, whose
  /// pairs must keep their order, starts at mix(0), which is 0.
  void refill() {
    const auto& keys = this->host_input_;
    const bool turns = !this->case_.input && is_unordered(this->case_.choice("distribution"));
    const auto start = static_cast<std::ptrdiff_t>(turns ? mix(refills_++) % keys.size() : 0);
    std::rotate_copy(keys.begin(), keys.begin() + start, keys.end(), this->host_output_.begin());
  }

  std::uint64_t refills_ = 0;
  std::unique_ptr<SortKernels> kernels_;
};

Variant any_sort(const char* name, const Sorter& sorter, std::vector<Parameter> parameters) {
  Parameter distribution = Parameter::choice("distribution", distribution_names(), "The shape of the keys");
  distribution.makes_input = true;
  parameters.insert(parameters.begin(), distribution);
  const auto create_sort = [sorter](gpu::Device* device, const Case& c) {
    return with_sort_type(c.type.name, [&]<typename T>(T /*zero*/) -> std::unique_ptr<Workload> {
      return std::make_unique<Sort<T>>(device, c, sorter);
    });
  };
  return {
      .name = name,
      .metric = {.unit = "keys/s", .may_fit_cache = true, .ranks_variants = true, .headline = "Sort {type}"},
      .types = sort_elements(),
      .parameters = std::move(parameters),
      .sizes = "2^12..2^24:x16",
      .largest_on_cpu = 1U << 20U,
      .create = create_sort};
}

Variant hotsort() {
  Variant variant = any_sort(
      "hotsort", {.kernels = hotsort_kernels, .slab = kLargestSlab},
      {Parameter::choice("layout", {"linear", "slab"}, "For hotsort: slab skips the last transposition"),
       Parameter::toggle("in_place", "For hotsort: sort within one buffer, refilled before each sample"),
       kLocalSize,
       kLanes,
       {.name = "keys", .least = 2, .most = 32, .power_of_two = true},
       {.name = "merge_keys", .least = 2, .most = 64, .power_of_two = true},
       {.name = "fused_levels", .least = 0, .most = 4}});
  variant.types = {kU32, kU64};
  variant.largest_on_cpu = 1U << 18U;
  variant.needs = [](const Case& c) {
    const std::uint64_t bytes = round_up(*c.n, kLargestSlab) * c.type.bytes();
    return Needs{.largest_buffer = bytes, .device_bytes = 3 * bytes + bytes / 4};
  };
  return variant;
}

Variant radix() {
  Variant variant = any_sort("radix", {.kernels = radix_kernels}, radix_parameters());
  variant.needs = radix_needs;
  return variant;
}

Variant on_host(const char* name, bool parallel) {
  Variant variant = any_sort(name, {.parallel = parallel}, {});
  variant.protocol = Protocol::kHost;
  // The parallel sort merges through a copy.
  variant.needs = [](const Case& c) { return Needs{.host_bytes = 3 * *c.n * c.type.bytes()}; };
  return variant;
}

}  // namespace

Benchmark benchmark() {
  return {.name = "hotsort",
          .summary = "Sorting of integers, floats and pairs",
          .example = "vkbench hotsort --type u32 --input keys.bin --dump sorted.bin",
          .variants = {hotsort(), radix(), on_host("cpu-seq", false), on_host("cpu-par", true)},
          .check_input = [](const Case& /*any keys will do*/) {}};
}

}  // namespace vkbench::sort
