// A module's code as a list of instructions.
#pragma once

#include <cstdint>
#include <span>
#include <spirv.hpp>
#include <vector>

namespace vkbench::spirv {

struct Instruction {
  spv::Op op = spv::OpNop;
  std::span<const std::uint32_t> words;  // the first has the opcode
  std::uint32_t type = 0;
  std::uint32_t result = 0;
  std::vector<std::uint32_t> inputs;  // the other ids that it names, in order
};

/// They refer to `code`. Empty if that is malformed.
std::vector<Instruction> parse_instructions(const std::vector<std::uint32_t>& code);

/// The same for two modules that differ only in names, debug information and memory qualifiers.
std::uint64_t fingerprint_of(const std::vector<std::uint32_t>& code);

}  // namespace vkbench::spirv
