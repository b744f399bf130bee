// An untimed run that looks for the faults that leave the output right, or both a kernel's and its
// reference's equally wrong.
#pragma once

#include <optional>
#include <string>

#include "gpu/device.h"
#include "gpu/pipelines/kernel.h"

namespace vkbench::gpu {

struct Audit {
  std::optional<std::string> fault;     // a write beyond a buffer, or a loop that the driver ended early
  std::optional<std::string> overread;  // a read beyond a buffer, which does no harm if its value is unused
};

/// Runs the operation once, with the guard bytes after each buffer within its binding's range, since a driver
/// may discard what falls outside that. Users' shaders run in their traced form: see spirv/trace.h.
Audit audit(Device& device, const Operation& operation);

}  // namespace vkbench::gpu
