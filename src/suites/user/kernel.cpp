// Runs a user's program.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>

#include "gpu/pipelines/user_kernel.h"
#include "gpu/submission/audit.h"
#include "gpu/submission/commands.h"
#include "suites/registry.h"
#include "suites/user/coverage.h"
#include "suites/user/program.h"
#include "support/arithmetic.h"
#include "workload/lanes.h"

namespace vkbench::user {
namespace {

/// Transfer commands work on whole words.
std::uint64_t allocated(const Program::Buffer& buffer) { return round_up(buffer.initial.bytes, 4); }

Needs needs(const Case& c) {
  Needs needs;
  for (const Program::Buffer& buffer : c.program->buffers) {
    needs.largest_buffer = std::max(needs.largest_buffer, allocated(buffer));
    needs.device_bytes += (buffer.restored ? 2 : 1) * allocated(buffer);
    needs.host_bytes += buffer.compared && !buffer.expected ? allocated(buffer) : 0;
    needs.host_bytes += buffer.is_output ? allocated(buffer) / 8 : 0;  // its Coverage
  }
  return needs;
}

class UserProgram final : public Workload {
 public:
  UserProgram(gpu::Device& device, const Case& c) : device_(device), program_(*c.program), seed_(c.seed) {
    for (std::size_t i = 0; i < program_.buffers.size(); ++i) {
      fill(buffers_.emplace_back(device, allocated(program_.buffers[i])), i);
    }
    reference_ = operation_of(program_.reference);
  }

  Plan trial(const Tuning& tuning) override {
    return {.tuning = tuning, .action = DeviceWork{.operation = operation_of(program_.steps)}};
  }

  Plan plan(const Tuning& tuning) override {
    Plan plan = trial(tuning);
    plan.work = program_.work;
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      const auto uses = [&](const Program::Step& step) {
        return std::count(step.buffers.begin(), step.buffers.end(), i) > 0;
      };
      plan.working_set += std::ranges::any_of(program_.steps, uses) ? buffers_[i].bytes() : 0;
      if (program_.buffers[i].restored) {
        const gpu::Buffer& original = plan.allocate(device_, buffers_[i].bytes());
        fill(original, i);
        plan.on_device().before_operation.push_back(restoring(original, buffers_[i]));
      }
    }
    return plan;
  }

  bool checks_output() const override {
    return std::ranges::any_of(program_.buffers, [](const auto& b) { return b.compared; });
  }

  void reset(const Plan& /*plan*/) override {
    if (!reference_.empty()) {
      run_reference();
    }
    refill();
    // Otherwise a kernel that does nothing would pass.
    if (checks_output() &&
        !mismatch([&](std::size_t i) { return reader(initial(i), program_.buffers[i].initial.bytes); })) {
      throw std::runtime_error(
          "the expected output is what the buffers start with, so it checks nothing; "
          "give the inputs random contents");
    }
  }

  Mismatch verify(const Plan& plan) override {
    if (Mismatch found = mismatch([&](std::size_t i) { return contents_of(i); })) {
      return found;
    }
    std::map<std::size_t, Coverage> outputs;
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (program_.buffers[i].is_output) {
        outputs.try_emplace(i, program_.buffers[i].members, initial(i), contents_of(i));
      }
    }
    // A number that has its initial value may have been written with it. A run from poison tells.
    run_poisoned(
        plan.on_device().operation, outputs, [](const auto& buffer) { return !buffer.by_kernel.loads; },
        [&](std::size_t i) { outputs.at(i).keep_poisoned(contents_of(i)); });
    for (const auto& [i, coverage] : outputs) {
      require_numbers(program_.buffers[i], coverage);
    }
    note_shares(outputs);
    return find_unwritten(outputs);
  }

  results::Fields findings(const Plan& /*plan*/) override { return shares_; }

 private:
  /// Seeded by the name, so that a buffer keeps its data when others come and go.
  Source<std::byte> initial(std::size_t index) const {
    std::uint64_t seed = seed_;
    for (const unsigned char letter : program_.buffers[index].name) {
      seed = random_bits(seed, letter);
    }
    return source_of(program_.buffers[index].initial, seed);
  }

  void fill(const gpu::Buffer& buffer, std::size_t index) const {
    const Contents& contents = program_.buffers[index].initial;
    contents.file || contents.random ? buffer.write(buffer.bytes(), initial(index)) : buffer.fill(0);
  }

  void refill() const {
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      fill(buffers_[i], i);
    }
  }

  gpu::Operation operation_of(const std::vector<Program::Step>& steps) const {
    gpu::Operation operation;
    for (const Program::Step& step : steps) {
      gpu::Dispatch dispatch{.kernel = gpu::user_kernel(step.shader),
                             .groups = step.groups[0],
                             .constants = gpu::Constants(step.push_constants),
                             .depth = {step.groups[1], step.groups[2]}};
      dispatch.phase = std::to_string(operation.size() + 1) + " " + dispatch.kernel.shader;
      device_.pipelines().require_support(dispatch.kernel);
      for (std::size_t i = 0; i < step.buffers.size(); ++i) {
        dispatch.buffers.push_back(&buffers_[step.buffers[i]]);
        if (step.shader->bindings[i].uniform) {
          gpu::require_within(dispatch.buffers.back()->bytes(), "a uniform buffer size of",
                              device_.adapter().limits().maxUniformBufferRange, "maxUniformBufferRange");
        }
      }
      operation.push_back(std::move(dispatch));
    }
    return operation;
  }

  gpu::Dispatch restoring(const gpu::Buffer& original, const gpu::Buffer& target) const {
    constexpr std::uint32_t kWords = 4;
    const gpu::Kernel kernel{
        .shader = "user/restore", .local_size = fit_local_size(device_, 256), .constants = {kWords}};
    const auto count = static_cast<std::uint32_t>(target.bytes() / 4);
    return {.kernel = kernel,
            .groups = divide_up(count, std::uint64_t{kWords} * kernel.local_size),
            .constants = count,
            .buffers = {&original, &target}};
  }

  Reader<std::byte> contents_of(std::size_t index) const {
    return reader<std::byte>(buffers_[index], program_.buffers[index].initial.bytes);
  }

  /// Poisons the outputs that are `chosen` and may have gaps, runs the operation, and calls `inspect` for
  /// each.
  void run_poisoned(const gpu::Operation& operation, const std::map<std::size_t, Coverage>& outputs,
                    bool (*chosen)(const Program::Buffer&), const std::function<void(std::size_t)>& inspect) {
    std::vector<std::size_t> poisoned;
    for (const auto& [i, coverage] : outputs) {
      if (coverage.untouched() > 0 && chosen(program_.buffers[i])) {
        poisoned.push_back(i);
      }
    }
    if (poisoned.empty()) {
      return;
    }
    refill();
    for (const std::size_t i : poisoned) {
      buffers_[i].write(buffers_[i].bytes(), poison_for(initial(i)));
    }
    for (const gpu::Dispatch& dispatch : operation) {
      device_.run([&](gpu::Commands& commands) { commands.run({&dispatch, 1}); });
    }
    std::ranges::for_each(poisoned, inspect);
  }

  /// NaN equals NaN here, so an output of nothing else would pass any kernel that also breaks down. The same
  /// goes for two shaders that overflow.
  static void require_numbers(const Program::Buffer& buffer, const Coverage& coverage) {
    const Coverage::Floats floats = coverage.floats();
    if (buffer.compared && floats.finite == 0 && floats.nan + floats.infinite > 0 &&
        (floats.infinite == 0 || !buffer.expected)) {
      throw std::runtime_error(
          fmt::format("the expected output in buffer {} is {} throughout, so it checks nothing; give the "
                      "inputs a range that suits the kernel, with random(LOW,HIGH)",
                      buffer.name, floats.infinite == 0 ? "NaN" : "NaN or infinite"));
    }
  }

  void note_shares(const std::map<std::size_t, Coverage>& outputs) {
    for (const bool in_place : {false, true}) {
      double all = 0;
      double untouched = 0;
      for (const auto& [i, coverage] : outputs) {
        if (program_.buffers[i].by_kernel.loads == in_place) {
          all += static_cast<double>(coverage.count());
          untouched += static_cast<double>(coverage.untouched());
        }
      }
      // An update in place leaves a few values as they were by chance.
      if (untouched > (in_place ? 0.01 * all : 0)) {
        shares_[in_place ? results::kChangedShare : results::kWrittenShare] = 1 - untouched / all;
      }
    }
  }

  /// Zeros that nobody asked for do not count as output. A reference that adds to them does ask, and one that
  /// leaves the same gaps is a sparse scatter.
  Mismatch find_unwritten(std::map<std::size_t, Coverage>& outputs) {
    static constexpr auto kHasNoContents = [](const Program::Buffer& buffer) {
      return buffer.compared && !buffer.initial.stated && !buffer.by_kernel.loads;
    };
    Mismatch found;
    const auto report = [&](std::size_t i, std::optional<std::uint64_t> offset) {
      if (const Program::Buffer& buffer = program_.buffers[i]; offset && !found) {
        found = fmt::format(
            "buffer {}, {}: expected 0, but it was not written; if the buffer is meant to start "
            "as zeros, add :zeros to its size",
            buffer.name, place_text(buffer.initial.layout, *offset));
      }
    };
    for (const auto& [i, coverage] : outputs) {
      if (program_.buffers[i].expected && kHasNoContents(program_.buffers[i])) {
        report(i, coverage.first_untouched());
      }
    }
    run_poisoned(
        reference_, outputs,
        [](const Program::Buffer& b) { return kHasNoContents(b) && !b.expected && !b.by_reference.loads; },
        [&](std::size_t i) { report(i, outputs.at(i).keep_poisoned(contents_of(i))); });
    return found;
  }

  void run_reference() {
    refill();
    if (const auto fault = gpu::audit(device_, reference_).fault) {
      throw std::runtime_error("the reference cannot be trusted: " + *fault);
    }
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (program_.buffers[i].compared && !program_.buffers[i].expected) {
        std::vector<std::byte>& bytes = reference_output_[i];
        bytes.resize(buffers_[i].bytes());
        buffers_[i].read<std::byte>(bytes.size(), [&](std::uint64_t first, std::span<const std::byte> chunk) {
          std::ranges::copy(chunk, &bytes[first]);
        });
      }
    }
  }

  Mismatch mismatch(const std::function<Reader<std::byte>(std::size_t)>& output) const {
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      const Program::Buffer& buffer = program_.buffers[i];
      if (!buffer.compared) {
        continue;
      }
      const auto expected =
          buffer.expected ? from_file<std::byte>(*buffer.expected) : from_vector(reference_output_.at(i));
      const bool is_input = !buffer.expected && !buffer.by_reference.stores;
      const Tolerance tolerance = is_input ? Tolerance{.relative = 0} : program_.tolerance;
      if (const Mismatch found = check_numbers(expected, output(i), buffer.initial.layout, tolerance)) {
        return fmt::format("buffer {}, {}{}", buffer.name, *found,
                           is_input ? "; the reference leaves it unchanged" : "");
      }
    }
    return std::nullopt;
  }

  gpu::Device& device_;
  const Program& program_;
  std::uint64_t seed_;
  std::deque<gpu::Buffer> buffers_;
  gpu::Operation reference_;
  std::map<std::size_t, std::vector<std::byte>> reference_output_;
  results::Fields shares_;
};

}  // namespace

Benchmark benchmark() {
  return {.name = "kernel",
          .summary = "Time your own compute shader",
          .example =
              "vkbench kernel scale.comp -n 1M --buffer 'data=4*n:random' --constant factor=2 --bytes '8*n'",
          .variants = {{.name = "dispatch",
                        .metric = {.unit = "launches/s", .time_of = "launch"},
                        .types = {kAnyElement},
                        .needs = needs,
                        .create = create<UserProgram>()}},
          .options = program_options(),
          .elaborate = take_programs};
}

}  // namespace vkbench::user
