// What `kernel` and the benchmarks that take --shader share.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "spirv/module.h"
#include "workload/benchmark.h"
#include "workload/point.h"

namespace vkbench {

/// A setting that `ab` adds when its sides have different shaders.
inline constexpr const char* kBesideAnotherShader = "beside-another-shader";

/// --define and --include.
std::vector<Option> glsl_options();
Option name_option();

/// Those, after --shader.
std::vector<Option> shader_options();

/// What ids call the shader in `file`: --name, or else the file's name without its extensions.
std::string shader_name(const Settings& settings, const std::filesystem::path& file);

/// Compiles each form of a file once, however many cases use it.
class Shaders {
 public:
  /// `settings` give the folders.
  std::shared_ptr<const spirv::Module> load(const std::string& file, const Point::Named& defines,
                                            const Settings& settings);
  std::shared_ptr<const spirv::Specialized> specialize(const std::shared_ptr<const spirv::Module>& module,
                                                       const spirv::Specialization& constants);

 private:
  std::map<std::tuple<std::string, Point::Named, std::vector<std::string>>,
           std::shared_ptr<const spirv::Module>>
      modules_;
  std::map<std::pair<const spirv::Module*, spirv::Specialization>, std::shared_ptr<const spirv::Specialized>>
      specialized_;
};

/// What a benchmark asks of a shader that is to replace its own.
struct Interface {
  std::string description;  // for messages
  std::uint32_t bindings;   // storage buffers of set 0
  std::uint32_t push_bytes;

  std::vector<std::string> tunings;  // that can still be pinned
  void (*check)(const Case&);        // throws UsageError
};

/// Applies shader_options(): keeps the f32 cases whose variant takes a shader, and gives it to them.
void take_shader(std::vector<Case>& cases, const Settings& settings, const Interface& interface);

/// The case's shader with these 32-bit constants, by id, and its workgroup widened to `local_size` if the
/// module leaves that open.
gpu::Kernel user_kernel(const Case& c, std::map<std::uint32_t, std::uint32_t> constants,
                        std::uint32_t local_size);

/// Tunings of local_size: those of `wanted` that fit the device, or the one that the module has.
std::vector<Tuning> user_candidates(gpu::Device& device, const Case& c,
                                    const std::vector<std::uint32_t>& wanted);

}  // namespace vkbench
