#include <deque>

#include "benchmarks/checks.h"
#include "benchmarks/inputs.h"
#include "benchmarks/lanes.h"
#include "support/arithmetic.h"

namespace vkbench::benchmarks {
namespace {

constexpr const char* kLaunches = "launches/s";
constexpr std::uint64_t kLargestOnCpu = 1U << 24U;

Needs needs(const Case& c) {
  const std::uint64_t bytes = round_up(*c.n, 4) * sizeof(float);
  return {.largest_buffer = bytes, .device_bytes = (1 + c.argument("queues", 1)) * bytes};
}

class Saxpy final : public Workload {
 public:
  Saxpy(gpu::Device& device, const Case& c)
      : device_(device),
        n_(*c.n),
        inputs_(c.seed),
        counts_launches_(c.variant->unit == kLaunches),
        x_(device, needs(c).largest_buffer) {
    x_.write(n_, inputs_.x);
    for (std::uint32_t queue = 0; queue < c.argument("queues", 1); ++queue) {
      ys_.emplace_back(device, x_.bytes());
    }
    restore();
  }

  std::vector<Tuning> candidates() const override {
    std::vector<Tuning> tunings;
    for (const auto& [local_size, vectors] : {std::pair{256, 1U}, {128, 1}, {1024, 1}, {256, 2}, {128, 4}}) {
      tunings.push_back({{"local_size", fit_local_size(device_, local_size)}, {"vectors", vectors}});
    }
    return tunings;
  }

  Plan plan(const Tuning& tuning) override {
    struct Constants {
      float a;
      std::uint32_t vectors;
    };
    const Constants constants{SaxpyInputs::kA, static_cast<std::uint32_t>(divide_up(n_, 4))};
    const gpu::Kernel kernel{"saxpy/saxpy", tuning.at("local_size"), {tuning.at("vectors")}};
    const std::uint64_t groups =
        divide_up(constants.vectors, std::uint64_t{kernel.local_size} * tuning.at("vectors"));
    Plan plan{
        .tuning = tuning, .work = counts_launches_ ? 1 : 12 * n_, .working_set = (1 + ys_.size()) * 4 * n_};
    for (const gpu::Buffer& y : ys_) {
      (plan.operation.empty() ? plan.operation
                              : plan.replicas.emplace_back()) = {{kernel, groups, constants, {&y, &x_}}};
    }
    return plan;
  }

  void reset(const Plan& /*plan*/) override { restore(); }

  Mismatch verify(const Plan& /*plan*/) override {
    for (const gpu::Buffer& output : ys_) {
      if (Mismatch mismatch = check_equal(inputs_.result, reader<float>(output, n_))) {
        return mismatch;
      }
    }
    return std::nullopt;
  }

 private:
  void restore() const {
    for (const gpu::Buffer& output : ys_) {
      output.write(n_, inputs_.y);
    }
  }

  gpu::Device& device_;
  std::uint64_t n_;
  SaxpyInputs inputs_;
  bool counts_launches_;
  gpu::Buffer x_;
  std::deque<gpu::Buffer> ys_;  // one for each queue
};

}  // namespace

Benchmark saxpy() {
  using Role = Parameter::Role;
  const Parameter local_size{.name = "local_size", .most = kLocalSize.most};
  const Parameter vectors{.name = "vectors", .most = 16};
  const Parameter in_flight{
      "in_flight", 1, 4096, false, Role::kWork, 64, "throughput: submissions in flight on each queue"};
  const Parameter queues{
      "queues", 1, 64, false, Role::kWork, 1, "throughput: queues, each with a thread of its own"};
  return {.name = "saxpy",
          .summary = "y = a*x + y: memory bandwidth, launch latency and launch throughput",
          .example = "vkbench saxpy --variant bandwidth -n 2^20..2^24",
          .unit = "B/s",
          .variants = {{"bandwidth",
                        Protocol::kDeviceTime,
                        {"f32"},
                        {local_size, vectors},
                        "2^12..2^28:x4",
                        kLargestOnCpu},
                       {"latency",
                        Protocol::kAwaited,
                        {"f32"},
                        {local_size, vectors},
                        "2^10,2^20",
                        kLargestOnCpu,
                        kLaunches},
                       {"throughput",
                        Protocol::kInFlight,
                        {"f32"},
                        {local_size, vectors, in_flight, queues},
                        "2^10,2^20",
                        kLargestOnCpu,
                        kLaunches}},
          .needs = needs,
          .create = [](gpu::Device* device, const Case& c) -> std::unique_ptr<Workload> {
            return std::make_unique<Saxpy>(*device, c);
          }};
}

}  // namespace vkbench::benchmarks
