// What `kernel` runs for one case, with every expression evaluated. docs/own-kernels.md describes the
// options.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "suites/user/contents.h"
#include "workload/user_shader.h"

namespace vkbench::user {

struct Program {
  struct Buffer {
    std::string name;
    Contents initial;
    DataLayout members;  // the numbers that a shader can write
    std::shared_ptr<const ArrayFile> expected;
    spirv::Use by_kernel;
    spirv::Use by_reference;
    bool restored = false;   // before each sample, since the steps may read what they also overwrite
    bool compared = false;   // with the expected file, or else with what the reference leaves
    bool is_output = false;  // and not an input or an intermediate result
  };

  struct Step {
    std::shared_ptr<const spirv::Specialized> shader;
    std::array<std::uint64_t, 3> groups{};
    std::vector<std::byte> push_constants;
    std::vector<std::size_t> buffers;  // for each of the shader's bindings
  };

  std::vector<Buffer> buffers;
  std::vector<Step> steps;
  std::vector<Step> reference;
  std::uint64_t work = 1;
  Tolerance tolerance;
  bool is_own_reference = false;  // then `reference` is left empty
};

std::vector<Option> program_options();

/// Gives each case its program, one for each point of the sweep. Throws UsageError.
void take_programs(std::vector<Case>& cases, const Settings& settings);

}  // namespace vkbench::user
