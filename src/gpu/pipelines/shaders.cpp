#include "gpu/pipelines/shaders.h"

#include <algorithm>

#include "support/error.h"

namespace vkbench::gpu {

const Shader* find_shader(std::string_view name) {
  const auto found = std::ranges::find(embedded_shaders(), name, &Shader::name);
  return found != embedded_shaders().end() ? &*found : nullptr;
}

std::shared_ptr<const spirv::Specialized> shader_of(const Kernel& kernel) {
  if (kernel.user) {
    return kernel.user;
  }
  const Shader* embedded = find_shader(kernel.shader);
  if (embedded == nullptr) {
    throw Unsupported("this build lacks " + kernel.shader + ", which needs glslang 15.3 or later");
  }
  thread_local std::map<const Shader*, std::shared_ptr<const spirv::Module>> modules;
  std::shared_ptr<const spirv::Module>& module = modules[embedded];
  if (!module) {
    module = std::make_shared<const spirv::Module>(spirv::Module{
        .code = {embedded->code.begin(), embedded->code.end()}, .entry_point = "main", .folds_grid = true});
  }
  spirv::Specialized shader{.module = module,
                            .constants = {{0, Constants(kernel.local_size).bytes()}},
                            .local_size = {kernel.local_size, 1, 1},
                            .push_bytes = kMaxConstantBytes};
  for (const std::uint32_t constant : kernel.constants) {
    shader.constants.emplace(shader.constants.size(), Constants(constant).bytes());
  }
  for (std::uint32_t binding = 0; binding < kMaxBuffers; ++binding) {
    shader.bindings.push_back({.slot = {.binding = binding}});
  }
  return std::make_shared<const spirv::Specialized>(std::move(shader));
}

}  // namespace vkbench::gpu
