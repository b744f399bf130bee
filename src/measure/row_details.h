// What a row can tell beyond its samples.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "measure/runner.h"
#include "results/record.h"

namespace vkbench::measure {

struct ShaderOptions {
  bool statistics = false;
  std::optional<std::filesystem::path> disassembly_folder;
};

/// Gives the row its shader hash, and what `options` ask the driver for.
void describe_kernels(gpu::Device& device, const gpu::Operation& operation, const ShaderOptions& options,
                      results::Row& row);

/// In the order in which they begin.
std::vector<results::Phase> time_phases(InstrumentedDevice& device, const cases::Method& method,
                                        Runner& runner, const gpu::Operation& operation);

/// Whether half of a peak kernel's iterations take clearly less than the `seconds` of all. True for any other
/// plan, and for one so short that the launch would hide the difference.
bool scales_with_iterations(InstrumentedDevice* device, const Job& job, const Plan& plan, double seconds);

/// Samples without a break for `seconds`, and gives the rate of each fiftieth of that.
std::vector<results::Moment> sustain(Runner& runner, std::uint64_t work, double seconds);

}  // namespace vkbench::measure
