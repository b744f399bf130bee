#include "tests/support/shaders.h"

namespace vkbench::test {

WithShaders::WithShaders() {
  std::filesystem::copy(VKBENCH_SOURCE_DIR "/scenarios/examples", sandbox.path(""));
}

void WithShaders::edit(const std::string& from, const std::string& to, const std::string& before,
                       const std::string& after) const {
  std::string text = sandbox.read(from);
  sandbox.write(to, text.replace(text.find(before), before.size(), after));
}

void WithShaders::compile(const std::string& source, const std::string& target,
                          std::vector<std::string> flags) const {
  flags.insert(flags.begin(), {"glslangValidator", "-V", source, "-o", target});
  const Outcome outcome = sandbox.run(flags);
  ASSERT_EQ(outcome.code, 0) << outcome.out;
}

void WithShaders::shader(const std::string& name, const std::string& declarations,
                         const std::string& body) const {
  sandbox.write(name,
                "#version 450\n" + declarations +
                    "\nlayout(local_size_x = 64) in;\nvoid main() {\n  uint i = gl_GlobalInvocationID.x;\n" +
                    body + "\n}\n");
}

}  // namespace vkbench::test
