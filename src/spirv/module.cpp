#include "spirv/module.h"

#include <fmt/format.h>

#include <cstring>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include "spirv/glsl.h"
#include "spirv/limits.h"
#include "spirv/pointers.h"
#include "spirv/reflection.h"
#include "spirv/trace.h"
#include "support/arithmetic.h"
#include "support/confined.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vkbench::spirv {
namespace {

using Code = std::vector<std::uint32_t>;

constexpr std::uint64_t kLargestFile = 16U << 20U;
constexpr std::size_t kHeaderBytes = 20;
constexpr std::string_view kMagic = "\x03\x02\x23\x07";

/// The oldest Vulkan that takes the module's version of SPIR-V.
spv_target_env environment_of(const Module& module) {
  return module.minor_version() <= 3   ? SPV_ENV_VULKAN_1_1
         : module.minor_version() <= 5 ? SPV_ENV_VULKAN_1_2
                                       : SPV_ENV_VULKAN_1_3;
}

spvtools::MessageConsumer keep_first(std::string& line) {
  return [&line](spv_message_level_t level, const char* /*source*/, const spv_position_t& /*position*/,
                 const char* message) {
    if (level <= SPV_MSG_ERROR && line.empty()) {
      line = split(message, '\n').front();
    }
  };
}

/// The validator's complaint; empty if it has none.
std::string fault_in(const Module& module, const Code& code) {
  std::string fault;
  spvtools::SpirvTools tools(environment_of(module));
  tools.SetMessageConsumer(keep_first(fault));
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(module.needs_scalar_layout);
  options.SetAllowLocalSizeId(true);
  options.SetUniversalLimit(spv_validator_limit_max_control_flow_nesting_depth, kDeepestControlFlow);
  return tools.Validate(code.data(), code.size(), options) ? "" : fault.empty() ? "it is malformed" : fault;
}

template <typename... Passes>
Code transformed(const Module& module, Passes... passes) {
  std::string fault;
  spvtools::Optimizer optimizer(environment_of(module));
  optimizer.SetMessageConsumer(keep_first(fault));
  (optimizer.RegisterPass(std::move(passes)), ...);
  Code result;
  if (!optimizer.Run(module.code.data(), module.code.size(), &result, spvtools::ValidatorOptions(), true)) {
    throw UsageError(module.quoted() + " cannot be read: " + fault);
  }
  return result;
}

void read_code(const std::string& bytes, const GlslOptions& options, Module& module) {
  if (trim(bytes).empty()) {
    throw UsageError(module.quoted() + " is empty");
  }
  if (bytes.starts_with(kMagic)) {
    if (bytes.size() < kHeaderBytes || bytes.size() % 4 != 0) {
      throw UsageError(module.quoted() + " is not valid SPIR-V: it is cut short");
    }
    if (!options.defines.empty() || !options.include_folders.empty()) {
      throw UsageError(module.quoted() + " is SPIR-V already, so it takes no define or include");
    }
    module.code.resize(bytes.size() / 4);
    std::memcpy(module.code.data(), bytes.data(), bytes.size());
  } else if (lower_case(module.files.front().extension().string()) == ".spv") {
    throw UsageError(module.quoted() + " is not valid SPIR-V: it does not start with the magic number");
  } else if (bytes.contains('\0')) {
    throw UsageError(module.quoted() +
                     " is neither SPIR-V nor UTF-8 text; if it is UTF-16, save it as UTF-8");
  } else {
    compile_glsl(bytes, options, module);
  }
}

/// The disassembler knows the names of capabilities, which a module starts with.
void read_requirements(Module& module) {
  std::string text;
  spvtools::SpirvTools(environment_of(module))
      .Disassemble(module.code, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  module.capabilities.clear();
  module.extensions.clear();
  for (std::string line : split(text.substr(0, text.find("OpMemoryModel")), '\n')) {
    std::erase(line, '"');
    if (const auto words = split(line, ' '); words.front() == "OpCapability") {
      module.capabilities.insert(words.back());
    } else if (words.front() == "OpExtension") {
      module.extensions.insert(words.back());
    }
  }
}

std::shared_ptr<const Module> make_module(const std::filesystem::path& path, const std::string& bytes,
                                          const GlslOptions& options) {
  Module module{.files = {path}};
  read_code(bytes, options, module);
  at(module.quoted(), [&] { check_limits(parse_instructions(module.code)); });
  module.needs_scalar_layout = !fault_in(module, module.code).empty();
  if (const std::string fault = module.needs_scalar_layout ? fault_in(module, module.code) : "";
      !fault.empty()) {
    throw UsageError(
        module.quoted() +
        (fault.starts_with("Maximum Control Flow nesting")
             ? fmt::format(" exceeds the limit of {} levels of branches and loops; flatten them, "
                           "as a switch does a chain of else-ifs",
                           kDeepestControlFlow)
             : " is not valid SPIR-V: " + fault));
  }
  read_requirements(module);
  // The notes that clspv and DXC leave for their own run times would need a device extension.
  if (module.extensions.contains("SPV_KHR_non_semantic_info") ||
      module.extensions.contains("SPV_GOOGLE_hlsl_functionality1") ||
      module.extensions.contains("SPV_GOOGLE_user_type")) {
    module.code = transformed(module, spvtools::CreateStripNonSemanticInfoPass());
    read_requirements(module);
  }
  reflect(module);
  const std::vector<Instruction> instructions = parse_instructions(module.code);
  module.uses = buffer_uses(instructions);
  module.has_loops = std::ranges::count(instructions, spv::OpLoopMerge, &Instruction::op) > 0;
  if (Trace traced = trace(module, instructions); fault_in(module, traced.module.code).empty()) {
    module.trace = std::make_shared<const Trace>(std::move(traced));
  }
  return std::make_shared<const Module>(std::move(module));
}

}  // namespace

std::shared_ptr<const Module> load_module(const std::filesystem::path& path, const GlslOptions& options) {
  const std::string bytes = read_file(path, kLargestFile);
  if (!bytes.starts_with(kMagic)) {
    prepare_glsl(bytes);
  }
  // What macros expand to, and so how deep the compiler recurses, shows only by trying.
  const Ending ending = try_confined([&] { specialize(make_module(path, bytes, options), {}); });
  if (ending == Ending::kCrashed) {
    throw UsageError(
        fmt::format("\"{}\" exceeds the limit of the compiler's stack, or crashes it in another way; "
                    "split its longest expression or its deepest nesting",
                    path.string()));
  }
  if (ending != Ending::kReturned) {
    throw UsageError(
        fmt::format("\"{}\" exceeds the limit of {} for compiling and validating; look for macros "
                    "that multiply, or make it smaller",
                    path.string(),
                    ending == Ending::kTooSlow ? fmt::format("{} s of CPU time", kConfinedSeconds)
                                               : fmt::format("{} MiB of memory", kConfinedMebibytes)));
  }
  return make_module(path, bytes, options);
}

std::shared_ptr<const Specialized> specialize(const std::shared_ptr<const Module>& module,
                                              Specialization constants) {
  // A driver would give each of the constants that share an id its own default.
  std::set<std::uint32_t> ids;
  for (const SpecializationConstant& constant : module->constants) {
    if (!ids.insert(constant.id).second) {
      constants.emplace(constant.id, constant.standard);
    }
  }
  std::unordered_map<std::uint32_t, Code> words;
  for (const auto& [id, bytes] : constants) {
    words[id].resize(divide_up(bytes.size(), 4));
    std::memcpy(words[id].data(), bytes.data(), bytes.size());
  }
  const Code frozen = transformed(*module, spvtools::CreateSetSpecConstantDefaultValuePass(words),
                                  spvtools::CreateFreezeSpecConstantValuePass(),
                                  spvtools::CreateFoldSpecConstantOpAndCompositePass());
  at(module->quoted(), [&] { check_limits(parse_instructions(frozen)); });
  if (const std::string fault = fault_in(*module, frozen); !fault.empty()) {
    throw UsageError(module->quoted() + " is not valid with those specialization constants: " + fault);
  }
  Specialized shader{
      .module = module, .constants = std::move(constants), .fingerprint = fingerprint_of(frozen)};
  reflect(frozen, shader);
  return std::make_shared<const Specialized>(std::move(shader));
}

}  // namespace vkbench::spirv
