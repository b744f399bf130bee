#include "gpu/shaders.h"

#include <stdexcept>
#include <string>

namespace vkbench::gpu {

const Shader& find_shader(std::string_view name) {
  for (const Shader& shader : embedded_shaders()) {
    if (shader.name == name) {
      return shader;
    }
  }
  throw std::logic_error("no shader is named " + std::string(name));
}

}  // namespace vkbench::gpu
