#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "suites/registry.h"
#include "suites/scan/kernels.h"
#include "support/arithmetic.h"
#include "support/error.h"
#include "workload/array_workload.h"
#include "workload/inputs.h"

namespace vkbench::scan {
namespace {

template <typename T>
Source<T> after_a_zero(const Source<T>& source) {
  return [source](std::uint64_t first, std::span<T> chunk) {
    if (first == 0) {
      chunk.front() = 0;
      source(0, chunk.subspan(1));
    } else {
      source(first - 1, chunk);
    }
  };
}

template <typename T>
class Scan final : public ArrayWorkload<T> {
 public:
  Scan(gpu::Device* device, const Case& c, std::optional<ScanKernels> kernels, bool parallel)
      : ArrayWorkload<T>(device, c, scan_input<T>(c.seed), round_up(*c.n, 4), parallel),
        kernels_(std::move(kernels)) {}

  std::vector<Tuning> candidates() const override {
    return kernels_ ? kernels_->candidates() : Workload::candidates();
  }

  Plan plan(const Tuning& tuning) override {
    Plan plan{.tuning = tuning, .work = 8 * this->n_, .working_set = 8 * this->n_};
    if (kernels_) {
      kernels_->plan(plan, *this->input_, *this->output_);
    } else {
      plan.action = HostCall{.call = [this] {
        host_scan<T>(this->host_input_, this->host_output_, exclusive(), this->parallel_);
      }};
    }
    return plan;
  }

  Mismatch verify(const Plan& plan) override {
    if constexpr (std::is_same_v<T, float>) {
      if (this->case_.input) {
        return check_rounded_scan(addends(), this->output(plan),
                                  kernels_ ? ScanKernels::tile_elements(plan.tuning) : 1);
      }
    }
    return check_scan(addends(), this->output(plan));
  }

  results::Fields findings(const Plan& plan) override {
    return kernels_ ? kernels_->findings(plan) : results::Fields{};
  }

 private:
  bool exclusive() const { return this->case_.argument("exclusive", 0) == 1; }

  /// An exclusive scan is the inclusive one of a zero and then the input.
  Source<T> addends() const { return exclusive() ? after_a_zero(this->source_) : this->source_; }

  std::optional<ScanKernels> kernels_;
};

std::unique_ptr<Workload> create_scan(gpu::Device* device, const Case& c,
                                      const std::optional<ScanKernels>& kernels, bool parallel) {
  if (c.type == kF32) {
    return std::make_unique<Scan<float>>(device, c, kernels, parallel);
  }
  return std::make_unique<Scan<std::uint32_t>>(device, c, kernels, parallel);
}

Variant any_scan(const char* name, std::vector<Parameter> parameters) {
  parameters.push_back(Parameter::toggle("exclusive", "Leave each element out of its own sum"));
  return {.name = name,
          .metric = {.unit = "B/s",
                     .ceiling = results::Metric::Ceiling::kMemory,
                     .may_fit_cache = true,
                     .ranks_variants = true,
                     .headline = "Scan",
                     .share_of = "Memory copy"},
          .types = {kF32, kU32},
          .parameters = std::move(parameters),
          .sizes = "2^12..2^28:x16"};
}

std::uint64_t padded_bytes(const Case& c) { return round_up(*c.n, 4) * c.type.bytes(); }

Variant on_device(const char* name, Algorithm algorithm, std::vector<Parameter> tunings) {
  Variant variant = any_scan(name, std::move(tunings));
  variant.largest_on_cpu = 1U << 20U;
  variant.needs = [](const Case& c) {
    return Needs{.largest_buffer = padded_bytes(c),
                 .device_bytes = 2 * padded_bytes(c) + ScanKernels::scratch_bytes(c)};
  };
  variant.create = [algorithm](gpu::Device* device, const Case& c) {
    return create_scan(device, c, ScanKernels(*device, c, algorithm), false);
  };
  return variant;
}

Variant on_host(const char* name, bool parallel) {
  Variant variant = any_scan(name, {});
  variant.protocol = Protocol::kHost;
  variant.largest_on_cpu = 1U << 24U;
  variant.needs = [](const Case& c) { return Needs{.host_bytes = 2 * padded_bytes(c)}; };
  variant.create = [parallel](gpu::Device* none, const Case& c) {
    return create_scan(none, c, std::nullopt, parallel);
  };
  return variant;
}

void check_input(const Case& c) {
  if (c.type != kF32) {
    return;
  }
  double magnitude = 0;
  reader(from_file<float>(*c.input), *c.n)([&](std::uint64_t first, std::span<const float> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      magnitude += std::abs(values[i]);
      if (!(magnitude <= std::numeric_limits<float>::max())) {
        throw UsageError(
            fmt::format("\"{}\": element {} is {}; a scan is checked only while its sums stay finite in f32",
                        c.input->path().string(), first + i, values[i]));
      }
    }
  });
}

}  // namespace

Benchmark benchmark() {
  const Parameter vectors{.name = "vectors", .most = 32};
  const Parameter window{.name = "window", .most = 256};
  const Parameter polls{.name = "polls", .least = 0, .most = 4096};
  return {.name = "scan",
          .summary = "Prefix sum",
          .example = "vkbench scan --variant single-pass --type u32 -n 1e6",
          .variants = {on_device("single-pass", Algorithm::kSinglePass,
                                 {kLocalSize, kLanes, vectors, window, polls}),
                       on_device("subgroup", Algorithm::kSubgroup, {kLocalSize, kLanes, vectors}),
                       on_device("shared", Algorithm::kShared, {kLocalSize, vectors}),
                       on_host("cpu-seq", false), on_host("cpu-par", true)},
          .check_input = check_input};
}

}  // namespace vkbench::scan
