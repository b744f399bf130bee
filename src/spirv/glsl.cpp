#include "spirv/glsl.h"

#include "support/error.h"

#ifdef VKBENCH_GLSL

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <list>

#include "support/files.h"
#include "support/text.h"

namespace vkbench::spirv {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kLargestInclude = 4U << 20U;
constexpr std::size_t kDeepestInclude = 32;
constexpr std::size_t kMostIncludes = 1000;
constexpr std::size_t kMostMessages = 10;

std::string without_mark(const std::string& text) {
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

class Includer final : public glslang::TShader::Includer {
 public:
  Includer(const std::vector<fs::path>& folders, std::vector<fs::path>& files)
      : folders_(folders), files_(files) {}

  IncludeResult* includeLocal(const char* name, const char* includer, std::size_t depth) override {
    return open({fs::path(includer).parent_path()}, name, depth);
  }
  IncludeResult* includeSystem(const char* name, const char* /*includer*/, std::size_t depth) override {
    return open(folders_, name, depth);
  }
  void releaseInclude(IncludeResult* /*result*/) override {}

  /// glslang is built without exceptions, so none may pass through it.
  std::string failure;

 private:
  IncludeResult* open(const std::vector<fs::path>& folders, const char* name, std::size_t depth) {
    if (depth > kDeepestInclude || results_.size() >= kMostIncludes) {
      failure = "its includes exceed the limit of 32 levels or 1000 in all; does one include itself?";
      return nullptr;
    }
    for (const fs::path& folder : folders) {
      if (std::error_code absent; fs::is_regular_file(folder / name, absent)) {
        try {
          const std::string& text =
              texts_.emplace_back(without_mark(read_file(folder / name, kLargestInclude)));
          return &results_.emplace_back(files_.emplace_back(folder / name).string(), text.data(), text.size(),
                                        nullptr);
        } catch (const UsageError& error) {
          failure = error.what();
        }
      }
    }
    return nullptr;
  }

  const std::vector<fs::path>& folders_;
  std::vector<fs::path>& files_;
  std::list<std::string> texts_;
  std::list<IncludeResult> results_;
};

std::string errors_in(const std::string& log) {
  std::vector<std::string> lines = split(log, '\n');
  std::erase_if(lines, [](const std::string& line) {
    return line.empty() || line.contains("compilation terminated") || line.contains("No code generated");
  });
  lines.resize(std::min(lines.size(), kMostMessages));
  return join(lines, "\n  ");
}

}  // namespace

void compile_glsl(const std::string& text, const GlslOptions& options, Module& module) {
  [[maybe_unused]] static const bool initialized = glslang::InitializeProcess();
  const std::string source = without_mark(text);
  const std::string name = module.files.front().string();
  std::string preamble = "#extension GL_GOOGLE_include_directive : enable\n";
  for (const auto& [macro, value] : options.defines) {
    preamble.append("#define ").append(macro).append(" ").append(value).append("\n");
  }
  const char* const sources = source.c_str();
  const char* const names = name.c_str();
  glslang::TShader shader(EShLangCompute);
  shader.setStringsWithLengthsAndNames(&sources, nullptr, &names, 1);
  shader.setPreamble(preamble.c_str());
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);

  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  Includer includer(options.include_folders, module.files);
  glslang::TProgram program;
  program.addShader(&shader);
  if (!shader.parse(GetDefaultResources(), 450, false, rules, includer) || !program.link(rules)) {
    const std::string log = std::string(shader.getInfoLog()) + program.getInfoLog();
    if (log.contains("memory exhausted")) {
      throw UsageError(module.quoted() + " exceeds the limit of the parser's 10000 levels of nesting");
    }
    throw UsageError(module.quoted() + " does not compile:\n  " +
                     (includer.failure.empty() ? errors_in(log) : includer.failure));
  }
  glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), module.code);
}

void prepare_glsl(const std::string& text) {
  const std::size_t start = std::min(text.find("#version"), text.size());
  const std::size_t end = text.find_first_not_of("0123456789 \tcores", start + 8);
  try {
    Module empty{.files = {""}};
    compile_glsl(text.substr(start, end - start) + "\nvoid main() {}", {}, empty);
  } catch (const UsageError&) {
    return;  // the whole text gives the better message
  }
}

}  // namespace vkbench::spirv

#else

void vkbench::spirv::prepare_glsl(const std::string& /*text*/) {}

void vkbench::spirv::compile_glsl(const std::string& /*text*/, const GlslOptions& /*options*/,
                                  Module& module) {
  throw UsageError(
      module.quoted() +
      " is not SPIR-V, and this build has no GLSL compiler; compile it with glslangValidator -V");
}

#endif
