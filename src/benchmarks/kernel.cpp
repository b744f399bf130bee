// Runs a user's program.
#include <algorithm>
#include <deque>
#include <map>

#include "benchmarks/lanes.h"
#include "benchmarks/program.h"
#include "gpu/commands.h"
#include "gpu/own_kernel.h"
#include "support/arithmetic.h"

namespace vkbench::benchmarks {
namespace {

/// Transfer commands work on whole words.
std::uint64_t allocated(const Program::Buffer& buffer) { return round_up(buffer.initial.bytes, 4); }

Needs kernel_needs(const Case& c) {
  Needs needs;
  for (const Program::Buffer& buffer : c.program->buffers) {
    needs.largest_buffer = std::max(needs.largest_buffer, allocated(buffer));
    needs.device_bytes += (buffer.restored ? 2 : 1) * allocated(buffer);
    needs.host_bytes += buffer.compared && !buffer.expected ? allocated(buffer) : 0;
  }
  return needs;
}

class OwnProgram final : public Workload {
 public:
  OwnProgram(gpu::Device& device, const Case& c) : device_(device), program_(*c.program), seed_(c.seed) {
    for (std::size_t i = 0; i < program_.buffers.size(); ++i) {
      fill(buffers_.emplace_back(device, allocated(program_.buffers[i])), i);
    }
    reference_ = operation_of(program_.reference);
  }

  Plan trial(const Tuning& tuning) override {
    return {.tuning = tuning, .operation = operation_of(program_.steps)};
  }

  Plan plan(const Tuning& tuning) override {
    Plan plan = trial(tuning);
    plan.work = program_.work;
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      const auto uses = [&](const Program::Step& step) {
        return std::count(step.buffers.begin(), step.buffers.end(), i) > 0;
      };
      plan.working_set +=
          std::any_of(program_.steps.begin(), program_.steps.end(), uses) ? buffers_[i].bytes() : 0;
      if (program_.buffers[i].restored) {
        const gpu::Buffer& original = plan.allocate(device_, buffers_[i].bytes());
        fill(original, i);
        plan.before_operation.push_back(restoring(original, buffers_[i]));
      }
    }
    return plan;
  }

  bool checks_output() const override {
    return std::any_of(program_.buffers.begin(), program_.buffers.end(),
                       [](const auto& b) { return b.compared; });
  }

  void reset(const Plan& /*plan*/) override {
    if (!checks_output()) {
      return;
    }
    if (!reference_.empty()) {
      run_reference();
    }
    refill();
    // Otherwise a kernel that does nothing would pass.
    if (!mismatch([&](std::size_t i) { return reader(initial(i), program_.buffers[i].initial.bytes); })) {
      throw std::runtime_error(
          "the expected output is what the buffers start with, so it checks nothing; "
          "give the inputs random contents");
    }
  }

  Mismatch verify(const Plan& /*plan*/) override {
    return mismatch(
        [&](std::size_t i) { return reader<std::byte>(buffers_[i], program_.buffers[i].initial.bytes); });
  }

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
      gpu::Dispatch dispatch{.kernel = gpu::own_kernel(step.shader),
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
    const gpu::Kernel kernel{"kernel/restore", fit_local_size(device_, 256), {kWords}};
    const auto count = static_cast<std::uint32_t>(target.bytes() / 4);
    return {kernel, divide_up(count, std::uint64_t{kWords} * kernel.local_size), count, {&original, &target}};
  }

  void run_reference() {
    refill();
    for (const gpu::Dispatch& dispatch : reference_) {
      device_.run([&](gpu::Commands& commands) { commands.run({&dispatch, 1}); });
    }
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (program_.buffers[i].compared && !program_.buffers[i].expected) {
        std::vector<std::byte>& bytes = reference_output_[i];
        bytes.resize(buffers_[i].bytes());
        buffers_[i].read<std::byte>(bytes.size(), [&](std::uint64_t first, std::span<const std::byte> chunk) {
          std::copy(chunk.begin(), chunk.end(), &bytes[first]);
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
      if (const Mismatch found =
              check_numbers(expected, output(i), buffer.initial.layout, program_.tolerance)) {
        return "buffer " + buffer.name + ", " + *found;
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
};

}  // namespace

Benchmark kernel() {
  return {.name = "kernel",
          .summary = "Your own compute shader, by the same method",
          .example =
              "vkbench kernel scale.comp -n 1M --buffer 'data=4*n:random' --constant factor=2 --bytes '8*n'",
          .unit = "launches/s",
          .variants = {{.name = "dispatch", .types = {"any"}}},
          .needs = kernel_needs,
          .create = [](gpu::Device* device, const Case& c) -> std::unique_ptr<Workload> {
            return std::make_unique<OwnProgram>(*device, c);
          },
          .options = program_options(),
          .elaborate = take_programs};
}

}  // namespace vkbench::benchmarks
