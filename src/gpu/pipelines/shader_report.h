#pragma once

#include <string>

#include "gpu/device.h"
#include "gpu/pipelines/kernel.h"
#include "results/record.h"

namespace vkbench::gpu {

/// What the driver says of a compiled kernel, in its own words.
struct ShaderReport {
  results::Fields statistics;  // registers, spills, shared memory and the like
  std::string disassembly;     // empty where the driver gives none
};

/// Needs PipelineOptions::statistics.
ShaderReport report_shader(Device& device, const Kernel& kernel);

}  // namespace vkbench::gpu
