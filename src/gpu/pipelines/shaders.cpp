#include "gpu/pipelines/shaders.h"

namespace vkbench::gpu {

const Shader* find_shader(std::string_view name) {
  for (const Shader& shader : embedded_shaders()) {
    if (shader.name == name) {
      return &shader;
    }
  }
  return nullptr;
}

}  // namespace vkbench::gpu
