#include "tests/layer/spirv.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <span>
#include <spirv-tools/optimizer.hpp>
#include <spirv/unified1/spirv.hpp>

#include "tests/layer/verdict.h"

namespace vkbench::layer {
namespace {

using Operands = std::span<const std::uint32_t>;

/// Visits the instructions before the first function, which is where all declarations are.
template <class Visitor>
void for_each_declaration(const Words& module, Visitor visit) {
  constexpr std::size_t kHeaderWords = 5;
  for (std::size_t at = kHeaderWords; at < module.size();) {
    const auto op = static_cast<spv::Op>(module[at] & spv::OpCodeMask);
    const std::size_t words = module[at] >> spv::WordCountShift;
    if (words == 0 || at + words > module.size()) {
      violation("a shader module is not valid SPIR-V");
    }
    if (op == spv::OpFunction) {
      return;
    }
    visit(op, Operands(module).subspan(at + 1, words - 1));
    at += words;
  }
}

Words fold_constants(const Words& module, const VkSpecializationInfo* constants) {
  std::unordered_map<std::uint32_t, Words> values;
  if (constants != nullptr) {
    for (const VkSpecializationMapEntry& entry :
         std::span(constants->pMapEntries, constants->mapEntryCount)) {
      Words& value = values[entry.constantID] = Words((entry.size + 3) / 4);
      std::memcpy(value.data(), static_cast<const char*>(constants->pData) + entry.offset, entry.size);
    }
  }
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(values))
      .RegisterPass(spvtools::CreateFreezeSpecConstantValuePass())
      .RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Words folded;
  if (!optimizer.Run(module.data(), module.size(), &folded, options)) {
    misuse("SPIRV-Tools cannot specialize a shader module");
  }
  return folded;
}

struct Layout {
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;

  std::uint64_t stride() const { return (size + alignment - 1) / alignment * alignment; }
  void append(const Layout& member) {
    size = Layout{size, member.alignment}.stride() + member.size;
    alignment = std::max(alignment, member.alignment);
  }
};

/// The declarations of a folded module, by result id.
class Declarations {
 public:
  void add(spv::Op op, Operands operands) {
    if (op >= spv::OpTypeBool && op <= spv::OpTypePointer) {
      by_id_[operands[0]] = {op, operands.subspan(1)};
    } else if (op == spv::OpConstant || op == spv::OpConstantComposite) {
      by_id_[operands[1]] = {op, operands.subspan(2)};
    }
  }

  /// A scalar's words, or the ids of a vector's components.
  Operands constant(std::uint32_t id) const {
    if (!by_id_.contains(id)) {
      misuse("a size in a shader did not fold to a constant");
    }
    return by_id_.at(id).second;
  }

  Layout layout(std::uint32_t type) const {
    const auto& [op, operands] = by_id_.at(type);
    switch (op) {
      case spv::OpTypeBool:
        return {4, 4};
      case spv::OpTypeInt:
      case spv::OpTypeFloat:
        return {operands[0] / 8, operands[0] / 8};
      case spv::OpTypeVector:
        return {layout(operands[0]).size * operands[1],
                layout(operands[0]).size * (operands[1] == 2 ? 2 : 4)};
      case spv::OpTypeMatrix:
        return repeated(layout(operands[0]), operands[1]);
      case spv::OpTypeArray:
        return repeated(layout(operands[0]), constant(operands[1])[0]);
      case spv::OpTypePointer:
        return layout(operands[1]);
      case spv::OpTypeStruct:
        return repeated(in_sequence(operands), 1);
      default:
        misuse("shared memory holds a type of unknown size");
    }
  }

  Layout in_sequence(Operands types) const {
    Layout whole;
    for (const std::uint32_t type : types) {
      whole.append(layout(type));
    }
    return whole;
  }

 private:
  static Layout repeated(const Layout& item, std::uint64_t count) {
    return {item.stride() * count, item.alignment};
  }

  std::map<std::uint32_t, std::pair<spv::Op, Operands>> by_id_;
};

}  // namespace

Words capabilities(const Words& module) {
  Words found;
  for_each_declaration(module, [&](spv::Op op, Operands operands) {
    if (op == spv::OpCapability) {
      found.push_back(operands[0]);
    }
  });
  return found;
}

Workgroup specialized_workgroup(const Words& module, const VkSpecializationInfo* constants) {
  const Words folded = fold_constants(module, constants);
  Workgroup workgroup;
  Declarations declarations;
  Words shared_types;
  Operands size_ids;
  std::uint32_t size_builtin = 0;
  for_each_declaration(folded, [&](spv::Op op, Operands operands) {
    declarations.add(op, operands);
    if (op == spv::OpExecutionMode && operands[1] == spv::ExecutionModeLocalSize) {
      workgroup.size = {operands[2], operands[3], operands[4]};
    } else if (op == spv::OpExecutionModeId && operands[1] == spv::ExecutionModeLocalSizeId) {
      size_ids = operands.subspan(2);
    } else if (op == spv::OpDecorate && operands[1] == spv::DecorationBuiltIn &&
               operands[2] == spv::BuiltInWorkgroupSize) {
      size_builtin = operands[0];
    } else if (op == spv::OpVariable && operands[2] == spv::StorageClassWorkgroup) {
      shared_types.push_back(operands[0]);
    }
  });
  // The built-in overrides either execution mode.
  if (size_builtin != 0) {
    size_ids = declarations.constant(size_builtin);
  }
  for (std::size_t axis = 0; axis < size_ids.size(); ++axis) {
    workgroup.size.at(axis) = declarations.constant(size_ids[axis])[0];
  }
  workgroup.shared_bytes = declarations.in_sequence(shared_types).size;
  return workgroup;
}

}  // namespace vkbench::layer
