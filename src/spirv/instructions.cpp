#include "spirv/instructions.h"

#include <spirv-tools/libspirv.hpp>
#include <string_view>

namespace vkbench::spirv {

std::vector<Instruction> parse_instructions(const std::vector<std::uint32_t>& code) {
  struct Parsed {
    std::span<const std::uint32_t> rest;
    std::vector<Instruction> instructions;
  } parsed{.rest = std::span(code).subspan(5)};
  const auto add = [](void* user, const spv_parsed_instruction_t* next) {
    auto& [rest, instructions] = *static_cast<Parsed*>(user);
    Instruction& added = instructions.emplace_back(Instruction{.op = static_cast<spv::Op>(next->opcode),
                                                               .words = rest.first(next->num_words),
                                                               .type = next->type_id,
                                                               .result = next->result_id});
    for (const spv_parsed_operand_t& operand : std::span(next->operands, next->num_operands)) {
      if (operand.type == SPV_OPERAND_TYPE_ID) {
        added.inputs.push_back(rest[operand.offset]);
      }
    }
    rest = rest.subspan(next->num_words);
    return SPV_SUCCESS;
  };
  const spvtools::Context context(SPV_ENV_VULKAN_1_3);
  if (spvBinaryParse(context.CContext(), &parsed, code.data(), code.size(), nullptr, add, nullptr) !=
      SPV_SUCCESS) {
    return {};
  }
  return std::move(parsed.instructions);
}

std::uint64_t fingerprint_of(const std::vector<std::uint32_t>& code) {
  std::vector<std::uint32_t> kept;
  for (const Instruction& instruction : parse_instructions(code)) {
    const spv::Op op = instruction.op;
    const std::uint32_t decoration = op == spv::OpDecorate         ? instruction.words[2]
                                     : op == spv::OpMemberDecorate ? instruction.words[3]
                                                                   : 0;
    const bool qualifies = decoration >= spv::DecorationRestrict && decoration <= spv::DecorationNonReadable;
    if (op > spv::OpLine && op != spv::OpNoLine && op != spv::OpModuleProcessed && !qualifies) {
      kept.insert(kept.end(), instruction.words.begin(), instruction.words.end());
    }
  }
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(kept.data()), 4 * kept.size()});
}

}  // namespace vkbench::spirv
