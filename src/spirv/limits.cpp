#include "spirv/limits.h"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "support/error.h"

namespace vkbench::spirv {
namespace {

constexpr std::uint64_t kMostInstructions = 1U << 18U;
constexpr std::uint64_t kDeepestCallOrType = 64;
constexpr std::uint64_t kMostInType = 1U << 16U;

void require_at_most(std::uint64_t value, std::uint64_t limit, const char* what, const char* remedy) {
  if (value > limit) {
    throw UsageError("it exceeds the limit of " + std::to_string(limit) + " " + what + "; " + remedy);
  }
}

void check_types(const std::vector<Instruction>& instructions) {
  struct Size {
    std::uint64_t depth = 0;
    std::uint64_t members = 0;  // with each array's element once
    std::uint64_t numbers = 1;
  };
  std::unordered_map<std::uint32_t, Size> sizes;
  std::unordered_map<std::uint32_t, std::uint64_t> constants;
  for (const auto& [op, words, type, result, inputs] : instructions) {
    if (op == spv::OpConstant) {
      constants[result] = words[3];
    } else if (op == spv::OpTypePointer) {
      sizes[result] = Size(sizes[inputs.front()]);
    } else if (op == spv::OpVariable &&
               (words[3] == spv::StorageClassFunction || words[3] == spv::StorageClassPrivate)) {
      require_at_most(sizes[type].numbers, kMostInType, "numbers in one variable", "keep them in a buffer");
    } else if (op == spv::OpTypeStruct || op == spv::OpTypeArray || op == spv::OpTypeRuntimeArray ||
               op == spv::OpTypeVector || op == spv::OpTypeMatrix) {
      Size size{.numbers = 0};
      for (const std::uint32_t id : std::span(inputs).first(op == spv::OpTypeStruct ? inputs.size() : 1)) {
        const Size part = sizes[id];
        size = {.depth = std::max(size.depth, part.depth + 1),
                .members = size.members + part.members + 1,
                .numbers = size.numbers + part.numbers};
      }
      const bool counted = op == spv::OpTypeVector || op == spv::OpTypeMatrix;
      size.numbers *= op == spv::OpTypeArray ? constants[inputs[1]] : counted ? words[3] : 1;
      size.numbers = std::min(size.numbers, kMostInType + 1);
      require_at_most(size.depth, kDeepestCallOrType, "levels of arrays and structs", "flatten them");
      require_at_most(size.members, kMostInType, "members in one struct and those within it", "use arrays");
      sizes[result] = size;
    }
  }
}

class CallGraph {
 public:
  explicit CallGraph(const std::vector<Instruction>& instructions) {
    std::uint32_t current = 0;  // the declarations count as one more
    for (const Instruction& instruction : instructions) {
      current = instruction.op == spv::OpFunction ? instruction.result : current;
      functions_[current].instructions += instruction.op > spv::OpLine ? 1 : 0;
      if (instruction.op == spv::OpFunctionCall) {
        functions_[current].calls.push_back(instruction.inputs.front());
      }
    }
  }

  void check() {
    for (auto& [id, function] : functions_) {
      inline_calls(function, 0);
    }
  }

 private:
  struct Function {
    std::uint64_t instructions = 0;
    std::uint64_t depth = 0;
    std::vector<std::uint32_t> calls;  // that are not counted yet
  };

  void inline_calls(Function& function, std::uint64_t callers) {
    require_at_most(callers + function.depth, kDeepestCallOrType, "levels of calls", "use a loop");
    for (const std::uint32_t id : function.calls) {
      if (const auto called = functions_.find(id); called != functions_.end()) {
        inline_calls(called->second, callers + 1);
        function.instructions += called->second.instructions;
        function.depth = std::max(function.depth, called->second.depth + 1);
      }
    }
    function.calls.clear();
    require_at_most(function.instructions, kMostInstructions, "instructions once its calls are inlined",
                    "use loops, or several dispatches");
  }

  std::unordered_map<std::uint32_t, Function> functions_;
};

}  // namespace

void check_limits(const std::vector<Instruction>& instructions) {
  check_types(instructions);
  CallGraph(instructions).check();
}

}  // namespace vkbench::spirv
