// Which buffer each pointer of a module leads into.
#pragma once

#include <map>
#include <unordered_map>

#include "spirv/instructions.h"
#include "spirv/module.h"

namespace vkbench::spirv {

struct Pointer {
  Slot slot;
  std::uint32_t block = 0;  // the buffer's type, while it points at the whole

  // Where it leads into an array that is a member of the block.
  std::uint32_t index = 0;  // an id
  std::uint32_t offset = 0;
  std::uint32_t stride = 0;
};

/// By their ids. The instructions must be valid.
std::unordered_map<std::uint32_t, Pointer> buffer_pointers(const std::vector<Instruction>& instructions);

/// What a load, a store or an atomic does with its first input. Nothing for other instructions.
Use memory_use(spv::Op op);

/// What the code does with each buffer, whatever qualifiers it declares.
std::map<Slot, Use> buffer_uses(const std::vector<Instruction>& instructions);

}  // namespace vkbench::spirv
