#include "spirv/pointers.h"

namespace vkbench::spirv {
namespace {

bool derives_pointer(spv::Op op) {
  return op == spv::OpAccessChain || op == spv::OpInBoundsAccessChain || op == spv::OpCopyObject;
}

}  // namespace

std::unordered_map<std::uint32_t, Pointer> buffer_pointers(const std::vector<Instruction>& instructions) {
  std::unordered_map<std::uint32_t, Pointer> pointers;
  std::unordered_map<std::uint32_t, const Instruction*> defined;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> decorations;  // by id and kind
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> offsets;      // by struct and member
  for (const Instruction& instruction : instructions) {
    const auto& [op, words, type, result, inputs] = instruction;
    defined[result] = &instruction;
    if (op == spv::OpDecorate && words.size() == 4) {
      decorations[{words[1], words[2]}] = words[3];
    } else if (op == spv::OpMemberDecorate && words[3] == spv::DecorationOffset) {
      offsets[{words[1], words[2]}] = words[4];
    } else if (op == spv::OpVariable && decorations.contains({result, spv::DecorationBinding})) {
      pointers[result] = {.slot = {.set = decorations[{result, spv::DecorationDescriptorSet}],
                                   .binding = decorations[{result, spv::DecorationBinding}]},
                          .block = defined.at(type)->inputs.front()};
    } else if (derives_pointer(op) && pointers.contains(inputs.front())) {
      Pointer pointer = pointers.at(inputs.front());
      if (pointer.block != 0 && inputs.size() > 2 && defined.at(pointer.block)->op == spv::OpTypeStruct) {
        const Instruction& constant = *defined.at(inputs[1]);
        const std::uint32_t member = constant.op == spv::OpConstant ? constant.words[3] : 0;
        pointer.offset = offsets[{pointer.block, member}];
        pointer.stride =
            decorations[{defined.at(pointer.block)->inputs.at(member), spv::DecorationArrayStride}];
        pointer.index = pointer.stride > 0 ? inputs[2] : 0;
      }
      pointer.block = inputs.size() == 1 ? pointer.block : 0;
      pointers[result] = pointer;
    }
  }
  return pointers;
}

Use memory_use(spv::Op op) {
  const bool loads = op == spv::OpLoad || op == spv::OpAtomicLoad;
  const bool stores = op == spv::OpStore || op == spv::OpAtomicStore;
  const bool both = (op >= spv::OpAtomicExchange && op <= spv::OpAtomicXor) || op == spv::OpAtomicFAddEXT;
  return {.loads = loads || both, .stores = stores || both};
}

std::map<Slot, Use> buffer_uses(const std::vector<Instruction>& instructions) {
  const auto pointers = buffer_pointers(instructions);
  std::map<Slot, Use> uses;
  bool in_functions = false;
  for (const Instruction& instruction : instructions) {
    in_functions = in_functions || instruction.op == spv::OpFunction;
    for (const std::uint32_t& id : instruction.inputs) {
      if (!in_functions || derives_pointer(instruction.op) || !pointers.contains(id)) {
        continue;
      }
      const Pointer& pointer = pointers.at(id);
      Use now = &id == instruction.inputs.data() ? memory_use(instruction.op) : Use{};
      if (instruction.op == spv::OpArrayLength) {
        now = {.asks_length = true};
      } else if (!now.loads && !now.stores) {
        // The pointer is passed on, and anything may be done with it.
        now = {.loads = true, .stores = true, .asks_length = pointer.block != 0};
      }
      Use& use = uses[pointer.slot];
      use = {.loads = use.loads || now.loads,
             .stores = use.stores || now.stores,
             .asks_length = use.asks_length || now.asks_length};
    }
  }
  return uses;
}

}  // namespace vkbench::spirv
