#include "spirv/trace.h"

#include <algorithm>
#include <set>

#include "spirv/pointers.h"

namespace vkbench::spirv {
namespace {

using Words = std::vector<std::uint32_t>;

void emit(Words& code, spv::Op op, const Words& operands) {
  code.push_back(static_cast<std::uint32_t>(operands.size() + 1) << spv::WordCountShift | op);
  code.insert(code.end(), operands.begin(), operands.end());
}

/// Each invocation keeps its highest indices in private variables. A new entry point calls the old one, and
/// then reports them.
class Tracer {
 public:
  Tracer(const Module& module, const std::vector<Instruction>& instructions)
      : trace_{.module = module},
        instructions_(instructions),
        pointers_(buffer_pointers(instructions)),
        bound_(module.code[3]) {
    for (const Instruction& each : instructions) {
      survey(each);
    }
    declare_basics();
    declare_report();
  }

  Trace finish() && {
    const auto first_function = std::ranges::find(instructions_, spv::OpFunction, &Instruction::op);
    for (const Instruction& each : std::span(first_function, instructions_.end())) {
      watch(each);
      functions_.insert(functions_.end(), each.words.begin(), each.words.end());
    }
    const std::uint32_t entry = add_entry();
    Words code(trace_.module.code.begin(), trace_.module.code.begin() + 5);
    for (const Instruction& each : std::span(instructions_.begin(), first_function)) {
      copy_declaration(each, entry, code);
    }
    code.insert(code.end(), globals_.begin(), globals_.end());
    code.insert(code.end(), functions_.begin(), functions_.end());
    code[3] = bound_;
    trace_.module.code = std::move(code);
    return std::move(trace_);
  }

 private:
  void survey(const Instruction& each) {
    const auto& words = each.words;
    types_[each.result] = each.type;
    if (each.op == spv::OpEntryPoint && words[1] == spv::ExecutionModelGLCompute &&
        reinterpret_cast<const char*>(&words[3]) == trace_.module.entry_point) {
      entry_point_ = &each;
    } else if (each.op == spv::OpFunction && each.result == entry_point_->words[2]) {
      main_ = &each;
    } else if (each.op == spv::OpTypeInt && words[2] == 32) {
      (words[3] == 0 ? uint_ : int_) = each.result;
    } else if (each.op == spv::OpTypeBool) {
      bool_ = each.result;
    } else if (each.op == spv::OpMemoryModel && words[2] == spv::MemoryModelVulkan) {
      scope_ = spv::ScopeQueueFamily;
    } else if (each.op == spv::OpDecorate && words[2] == spv::DecorationBinding) {
      bindings_.insert(words[3]);
    }
  }

  std::uint32_t type(spv::Op op, Words operands) {
    operands.insert(operands.begin(), bound_);
    emit(globals_, op, operands);
    return bound_++;
  }

  std::uint32_t value(Words& code, spv::Op op, std::uint32_t type, Words operands) {
    operands.insert(operands.begin(), {type, bound_});
    emit(code, op, operands);
    return bound_++;
  }

  std::uint32_t compute(spv::Op op, Words operands) {
    return value(functions_, op, uint_, std::move(operands));
  }
  std::uint32_t constant(std::uint32_t number) { return value(globals_, spv::OpConstant, uint_, {number}); }
  std::uint32_t is_less(std::uint32_t a, std::uint32_t b) {
    return value(functions_, spv::OpULessThan, bool_, {a, b});
  }

  void declare_basics() {
    uint_ = uint_ != 0 ? uint_ : type(spv::OpTypeInt, {32, 0});
    bool_ = bool_ != 0 ? bool_ : type(spv::OpTypeBool, {});
    zero_ = constant(0);
    private_pointer_ = type(spv::OpTypePointer, {spv::StorageClassPrivate, uint_});
  }

  void declare_report() {
    while (bindings_.contains(trace_.report.binding)) {
      ++trace_.report.binding;
    }
    const bool modern = trace_.module.minor_version() >= 3;
    const std::uint32_t storage = modern ? spv::StorageClassStorageBuffer : spv::StorageClassUniform;
    const std::uint32_t array = type(spv::OpTypeRuntimeArray, {uint_});
    const std::uint32_t block = type(spv::OpTypeStruct, {array});
    report_pointer_ = type(spv::OpTypePointer, {storage, uint_});
    report_ = value(globals_, spv::OpVariable, type(spv::OpTypePointer, {storage, block}), {storage});
    emit(decorations_, spv::OpDecorate, {array, spv::DecorationArrayStride, 4});
    emit(decorations_, spv::OpDecorate, {block, modern ? spv::DecorationBlock : spv::DecorationBufferBlock});
    emit(decorations_, spv::OpMemberDecorate, {block, 0, spv::DecorationOffset, 0});
    emit(decorations_, spv::OpDecorate, {report_, spv::DecorationDescriptorSet, 0});
    emit(decorations_, spv::OpDecorate, {report_, spv::DecorationBinding, trace_.report.binding});
  }

  /// At the access and not where its pointer is made, since an optimizer may move that above a bounds check.
  void watch(const Instruction& access) {
    const Use use = memory_use(access.op);
    const auto found = use.loads || use.stores ? pointers_.find(access.inputs.front()) : pointers_.end();
    if (found == pointers_.end() || found->second.index == 0) {
      return;
    }
    const Pointer& to = found->second;
    std::uint32_t& highest =
        highest_[{.slot = to.slot, .offset = to.offset, .stride = to.stride, .stores = use.stores}];
    if (highest == 0) {
      highest = value(globals_, spv::OpVariable, private_pointer_, {spv::StorageClassPrivate, zero_});
    }
    const std::uint32_t index_type = types_.at(to.index);
    const std::uint32_t index =
        index_type == uint_ ? to.index
                            : compute(index_type == int_ ? spv::OpBitcast : spv::OpUConvert, {to.index});
    const std::uint32_t earlier = compute(spv::OpLoad, {highest});
    emit(functions_, spv::OpStore,
         {highest, compute(spv::OpSelect, {is_less(earlier, index), index, earlier})});
  }

  std::uint32_t report_word(std::uint32_t word) {
    return value(functions_, spv::OpAccessChain, report_pointer_, {report_, zero_, constant(word)});
  }

  /// The host starts each word at the highest harmless value, so a sound kernel runs no atomic.
  void raise(std::uint32_t word, std::uint32_t to) {
    const std::uint32_t pointer = report_word(word);
    const std::uint32_t rises = is_less(compute(spv::OpLoad, {pointer}), to);
    const std::uint32_t then = bound_++;
    const std::uint32_t after = bound_++;
    emit(functions_, spv::OpSelectionMerge, {after, spv::SelectionControlMaskNone});
    emit(functions_, spv::OpBranchConditional, {rises, then, after});
    emit(functions_, spv::OpLabel, {then});
    compute(spv::OpAtomicUMax, {pointer, constant(scope_), zero_, to});
    emit(functions_, spv::OpBranch, {after});
    emit(functions_, spv::OpLabel, {after});
  }

  /// Lavapipe 22 gives all of an invocation's loops one budget of 65,535 iterations. Once that is spent,
  /// every loop ends after its first. So a short loop at the very end probes whether any was cut.
  void add_last_loop(std::uint32_t start) {
    const std::uint32_t length = compute(spv::OpLoad, {report_word(Trace::kLastLoopLength)});
    const std::uint32_t loop = bound_++;
    const std::uint32_t after = bound_++;
    const std::uint32_t done = bound_++;
    emit(functions_, spv::OpBranch, {loop});
    emit(functions_, spv::OpLabel, {loop});
    const std::uint32_t before = compute(spv::OpPhi, {zero_, start, done, loop});
    emit(functions_, spv::OpIAdd, {uint_, done, before, constant(1)});
    const std::uint32_t again = is_less(done, length);
    emit(functions_, spv::OpLoopMerge, {after, loop, spv::LoopControlDontUnrollMask});
    emit(functions_, spv::OpBranchConditional, {again, loop, after});
    emit(functions_, spv::OpLabel, {after});
    raise(Trace::kLastLoopMissed, compute(spv::OpISub, {length, done}));
  }

  std::uint32_t add_entry() {
    const std::uint32_t entry =
        value(functions_, spv::OpFunction, main_->type, {spv::FunctionControlMaskNone, main_->words[4]});
    const std::uint32_t start = bound_++;
    emit(functions_, spv::OpLabel, {start});
    value(functions_, spv::OpFunctionCall, main_->type, {main_->result});
    if (trace_.module.has_loops) {
      add_last_loop(start);
    }
    for (const auto& [watch, highest] : highest_) {
      raise(Trace::kFirstWatch + static_cast<std::uint32_t>(trace_.watches.size()),
            compute(spv::OpLoad, {highest}));
      trace_.watches.push_back(watch);
    }
    emit(functions_, spv::OpReturn, {});
    emit(functions_, spv::OpFunctionEnd, {});
    return entry;
  }

  void copy_declaration(const Instruction& each, std::uint32_t entry, Words& code) {
    if (each.op == spv::OpLine || (each.op >= spv::OpTypeVoid && each.op <= spv::OpTypeFunction)) {
      code.insert(code.end(), decorations_.begin(), decorations_.end());
      decorations_.clear();
    }
    Words operands(each.words.begin() + 1, each.words.end());
    if (&each == entry_point_) {
      operands[1] = entry;
      if (trace_.module.minor_version() >= 4) {  // which lists all global variables
        operands.push_back(report_);
        std::ranges::transform(highest_, std::back_inserter(operands),
                               [](const auto& h) { return h.second; });
      }
    } else if ((each.op == spv::OpExecutionMode || each.op == spv::OpExecutionModeId) &&
               operands[0] == main_->result) {
      operands[0] = entry;
    }
    emit(code, each.op, operands);
  }

  Trace trace_;
  const std::vector<Instruction>& instructions_;
  std::unordered_map<std::uint32_t, Pointer> pointers_;
  std::unordered_map<std::uint32_t, std::uint32_t> types_;  // of each value
  std::set<std::uint32_t> bindings_;
  const Instruction* entry_point_ = nullptr;
  const Instruction* main_ = nullptr;
  std::uint32_t scope_ = spv::ScopeDevice;

  // What is added to each section.
  Words decorations_;
  Words globals_;
  Words functions_;

  // Ids.
  std::uint32_t bound_;
  std::uint32_t uint_ = 0;
  std::uint32_t int_ = 0;
  std::uint32_t bool_ = 0;
  std::uint32_t zero_ = 0;
  std::uint32_t private_pointer_ = 0;
  std::uint32_t report_pointer_ = 0;
  std::uint32_t report_ = 0;
  std::map<Trace::Watch, std::uint32_t> highest_;
};

}  // namespace

Trace trace(const Module& module, const std::vector<Instruction>& instructions) {
  return Tracer(module, instructions).finish();
}

}  // namespace vkbench::spirv
