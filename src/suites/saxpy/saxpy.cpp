#include <algorithm>
#include <deque>

#include "suites/registry.h"
#include "support/arithmetic.h"
#include "support/error.h"
#include "workload/checks.h"
#include "workload/inputs.h"
#include "workload/lanes.h"
#include "workload/user_shader.h"

namespace vkbench::saxpy {
namespace {

/// As the case's parameters say.
Launches launches_of(const Case& c, std::vector<gpu::Operation> operations) {
  return {.operations = std::move(operations),
          .in_flight = c.argument("in_flight", 1),
          .submit = static_cast<Launches::Submit>(c.argument("submit", 0)),
          .records_each = c.choice("record") == "each",
          .polls = c.choice("wait") == "poll"};
}

gpu::Memory memory_of(const Case& c) {
  const std::string name = c.choice("memory");
  return name == "host"          ? gpu::Memory::kCoherent
         : name == "host-cached" ? gpu::Memory::kReadback
                                 : gpu::Memory::kDevice;
}

Needs needs(const Case& c) {
  const std::uint64_t bytes = round_up(c.n.value_or(1), 4) * sizeof(float);
  const std::uint64_t all = (1 + c.argument("queues", 1)) * bytes;
  const bool on_host = c.variant->protocol == Protocol::kHost || memory_of(c) != gpu::Memory::kDevice;
  return {.largest_buffer = bytes,
          .device_bytes = on_host ? 0 : all,
          .host_bytes = on_host ? all : 0,
          .queues = c.argument("queues", 1)};
}

struct Constants {
  float a;
  std::uint32_t count;  // of what one load takes
};

class Saxpy : public Workload {
 public:
  Saxpy(gpu::Device& device, const Case& c)
      : device_(device),
        n_(*c.n),
        inputs_(c.seed),
        x_(device, needs(c).largest_buffer, memory_of(c)),
        case_(c) {
    x_.write(n_, inputs_.x);
    for (std::uint32_t queue = 0; queue < c.argument("queues", 1); ++queue) {
      ys_.emplace_back(device, x_.bytes(), memory_of(c)).write(n_, inputs_.y);
    }
  }

  std::vector<Tuning> candidates() const override {
    std::vector<Tuning> tunings;
    for (const auto& [local_size, vectors] : {std::pair{256, 1U}, {128, 1}, {1024, 1}, {256, 2}, {128, 4}}) {
      tunings.push_back({{"local_size", fit_local_size(device_, local_size)}, {"vectors", vectors}});
    }
    return tunings;
  }

  Plan plan(const Tuning& tuning) override {
    const auto operations =
        to_vector(ys_, [&](const gpu::Buffer& y) { return gpu::Operation{dispatch(tuning, {&y, &x_})}; });
    Plan plan{.tuning = tuning, .work = 12 * n_, .working_set = (1 + ys_.size()) * 4 * n_};
    if (case_.variant->protocol == Protocol::kLaunches) {
      plan.work = 1;
      plan.action = launches_of(case_, operations);
    } else {
      plan.on_device().operation = operations.front();
    }
    return plan;
  }

  void reset(const Plan& /*plan*/) override {
    for (const gpu::Buffer& y : ys_) {
      y.write(n_, inputs_.y);
    }
  }

  Mismatch verify(const Plan& /*plan*/) override {
    for (const gpu::Buffer& y : ys_) {
      if (Mismatch mismatch = check_equal(inputs_.result, reader<float>(y, n_))) {
        return mismatch;
      }
    }
    return std::nullopt;
  }

 protected:
  virtual gpu::Dispatch dispatch(const Tuning& tuning, const std::vector<const gpu::Buffer*>& buffers) const {
    const std::uint32_t width = tuning.contains("scalar") && tuning.at("scalar") == 1 ? 1 : 4;
    const Constants constants{SaxpyInputs::kA, static_cast<std::uint32_t>(divide_up(n_, width))};
    const gpu::Kernel kernel{.shader = "saxpy/saxpy." + std::to_string(width),
                             .local_size = tuning.at("local_size"),
                             .constants = {tuning.at("vectors")}};
    return {.kernel = kernel,
            .groups = divide_up(constants.count, std::uint64_t{kernel.local_size} * tuning.at("vectors")),
            .constants = constants,
            .buffers = buffers};
  }

  gpu::Device& device_;
  std::uint64_t n_;
  SaxpyInputs inputs_;
  gpu::Buffer x_;
  Case case_;

 private:
  std::deque<gpu::Buffer> ys_;  // one for each queue
};

/// One, unless the shader says otherwise.
double elements_of_invocation(const spirv::Module& module) {
  const auto found = std::ranges::find_if(module.constants,
                                          [](const auto& constant) { return constant.name == "ELEMENTS"; });
  return found != module.constants.end() ? found->standard_value() : 1;
}

class UserSaxpy final : public Saxpy {
 public:
  using Saxpy::Saxpy;

  std::vector<Tuning> candidates() const override {
    return user_candidates(device_, case_, {256, 1024, 512, 128, 64});
  }

  void reset(const Plan& plan) override {
    Saxpy::reset(plan);
    x_.write(n_, inputs_.x);
  }

  Mismatch verify(const Plan& plan) override {
    return Saxpy::verify(plan).or_else([&] {
      return check_equal(inputs_.x, reader<float>(x_, n_)).transform([](const std::string& mismatch) {
        return "it changes its input x at " + mismatch;
      });
    });
  }

 protected:
  gpu::Dispatch dispatch(const Tuning& tuning,
                         const std::vector<const gpu::Buffer*>& buffers) const override {
    const gpu::Kernel kernel = user_kernel(case_, {}, tuning.at("local_size"));
    const auto elements = static_cast<std::uint64_t>(elements_of_invocation(*case_.shader));
    gpu::Dispatch dispatch{.kernel = kernel,
                           .groups = divide_up(n_, elements * kernel.local_size),
                           .constants = Constants{SaxpyInputs::kA, static_cast<std::uint32_t>(n_)}};
    for (const spirv::Binding& binding : kernel.user->bindings) {
      dispatch.buffers.push_back(buffers.at(binding.slot.binding));
    }
    return dispatch;
  }
};

void elaborate(std::vector<Case>& cases, const Settings& settings) {
  const auto check = [](const Case& c) {
    if (const double elements = elements_of_invocation(*c.shader);
        elements < 1 || !Scalar{}.holds(elements)) {
      throw UsageError(c.shader->quoted() + ": ELEMENTS must be a whole number above 0");
    }
  };
  take_shader(cases, settings,
              {.description = "y at binding 0, x at binding 1 and the push constants {float a; uint n}",
               .bindings = 2,
               .push_bytes = sizeof(Constants),
               .tunings = {"local_size"},
               .check = check});
}

class HostSaxpy final : public Workload {
 public:
  explicit HostSaxpy(const Case& c) : inputs_(c.seed), x_(*c.n), y_(*c.n) {
    inputs_.x(0, x_);
    inputs_.y(0, y_);
  }

  Plan plan(const Tuning& /*tuning*/) override {
    const auto call = [this] {
      std::ranges::transform(x_, y_, y_.begin(), [](float x, float y) { return SaxpyInputs::kA * x + y; });
    };
    return {.work = 12 * x_.size(), .working_set = 8 * x_.size(), .action = HostCall{.call = call}};
  }

  void reset(const Plan& /*plan*/) override { inputs_.y(0, y_); }
  Mismatch verify(const Plan& /*plan*/) override { return check_equal(inputs_.result, reader(y_)); }

 private:
  SaxpyInputs inputs_;
  std::vector<float> x_;
  std::vector<float> y_;
};

/// One invocation that stores one word, since a launch that left no trace could not be verified.
class EmptyLaunch final : public Workload {
 public:
  EmptyLaunch(gpu::Device& device, Case c) : case_(std::move(c)), mark_(device, sizeof(kMark)) {}

  Plan plan(const Tuning& /*tuning*/) override {
    const gpu::Dispatch store{
        .kernel = {.shader = "common/empty"}, .groups = 1, .constants = kMark, .buffers = {&mark_}};
    return {.work = 1, .working_set = sizeof(kMark), .action = launches_of(case_, {{store}})};
  }

  void reset(const Plan& /*plan*/) override { mark_.fill(kPoison); }

  Mismatch verify(const Plan& /*plan*/) override {
    return check_equal(computed<std::uint32_t>([](std::uint64_t) { return kMark; }),
                       reader<std::uint32_t>(mark_, 1));
  }

 private:
  static constexpr std::uint32_t kMark = 1;
  Case case_;
  gpu::Buffer mark_;
};

std::unique_ptr<Workload> create_saxpy(gpu::Device* device, const Case& c) {
  return c.shader ? std::make_unique<UserSaxpy>(*device, c) : std::make_unique<Saxpy>(*device, c);
}

}  // namespace

Benchmark benchmark() {
  constexpr std::uint64_t kLargestOnCpu = 1U << 24U;
  const std::vector<Parameter> of_kernel{
      Parameter::choice("memory", {"device", "host", "host-cached"}, "Where x and y are"),
      {.name = "local_size", .most = kLocalSize.most},
      {.name = "vectors", .most = 16},
      {.name = "scalar", .least = 0, .most = 1}};
  const std::vector<Parameter> of_launch{
      Parameter::choice("record", {"once", "each"}, "For launches: when the commands are recorded"),
      Parameter::choice("wait", {"fence", "poll"}, "For launches: how the host waits")};
  const std::vector<Parameter> of_throughput{
      Parameter::choice(
          "submit", {"each", "together", "fenced"},  // in the order of Launches::Submit
          "For throughput: a call for each launch, one for all, or a call and a fence for each"),
      {.name = "in_flight",
       .most = 4096,
       .role = Parameter::Role::kWork,
       .standard = 64,
       .help = "For throughput: the launches in flight on each queue"},
      {.name = "queues",
       .most = 64,
       .role = Parameter::Role::kWork,
       .standard = 1,
       .help = "For throughput: the queues, each fed by its own thread"}};
  const results::Metric bytes{.unit = "B/s",
                              .ceiling = results::Metric::Ceiling::kMemory,
                              .may_fit_cache = true,
                              .headline = "saxpy"};
  const auto launches = [&](const char* name, const std::vector<Parameter>& further) {
    return Variant{.name = name,
                   .protocol = Protocol::kLaunches,
                   .metric = {.unit = "launches/s", .time_of = "launch"},
                   .types = {kF32},
                   .parameters = joined<Parameter>({of_kernel, of_launch, further}),
                   .sizes = "2^10,2^20",
                   .largest_on_cpu = kLargestOnCpu,
                   .takes_shader = true,
                   .needs = needs,
                   .create = create_saxpy};
  };
  const Variant bandwidth{.name = "bandwidth",
                          .metric = bytes,
                          .types = {kF32},
                          .parameters = of_kernel,
                          .sizes = "2^12..2^28:x4",
                          .largest_on_cpu = kLargestOnCpu,
                          .takes_shader = true,
                          .needs = needs,
                          .create = create_saxpy};
  const Variant empty{.name = "empty",
                      .protocol = Protocol::kLaunches,
                      .metric = {.unit = "launches/s", .time_of = "launch", .headline = "Launch latency"},
                      .types = {kF32},
                      .parameters = of_launch,
                      .takes_size = false,
                      .needs = needs,
                      .create = create<EmptyLaunch>()};
  const Variant on_cpu{
      .name = "cpu-seq",
      .protocol = Protocol::kHost,
      .metric = bytes,
      .types = {kF32},
      .sizes = "2^12..2^24:x16",
      .largest_on_cpu = kLargestOnCpu,
      .needs = needs,
      .create = [](gpu::Device* /*none*/, const Case& c) { return std::make_unique<HostSaxpy>(c); }};
  return {
      .name = "saxpy",
      .summary = "y = a*x + y: memory bandwidth, launch latency and launch throughput",
      .example = "vkbench saxpy --variant bandwidth -n 2^20..2^24",
      .variants = {bandwidth, launches("latency", {}), launches("throughput", of_throughput), empty, on_cpu},
      .options = shader_options(),
      .elaborate = elaborate};
}

}  // namespace vkbench::saxpy
