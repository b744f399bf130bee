// A copy of a module that reports what drivers hide: accesses beyond a buffer, which many discard, and loops
// that were ended early. It is never timed.
#pragma once

#include <cstdint>
#include <vector>

#include "spirv/module.h"

namespace vkbench::spirv {

struct Instruction;

/// The module has one more storage buffer, its report, whose words it only ever raises.
struct Trace {
  /// The highest index that is read, or else written, of an array in a buffer.
  struct Watch {
    Slot slot;
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;
    bool stores = false;

    auto operator<=>(const Watch&) const = default;
  };

  // The words of the report.
  static constexpr std::uint32_t kLastLoopLength = 0;  // the host sets it
  static constexpr std::uint32_t kLastLoopMissed = 1;  // iterations
  static constexpr std::uint32_t kFirstWatch = 2;

  Module module;
  Slot report;
  std::vector<Watch> watches;
};

/// `instructions` are those of `module`, which is valid.
Trace trace(const Module& module, const std::vector<Instruction>& instructions);

}  // namespace vkbench::spirv
