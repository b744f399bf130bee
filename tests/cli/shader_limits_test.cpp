// No shader file crashes vkbench, however long or deep it is.
#include <fmt/format.h>

#include "tests/support/shaders.h"

namespace vkbench::test {
namespace {

class ShaderLimits : public WithShaders {
 protected:
  /// `pattern` again and again, with {0} counting from 0 and {1} from 1.
  static std::string repeated(int count, const std::string& pattern) {
    std::string text;
    for (int i = 0; i < count; ++i) {
      text += fmt::format(fmt::runtime(pattern), i, i + 1);
    }
    return text;
  }

  std::string line_for(const std::string& declarations, const std::string& body) const {
    shader("k.comp", "layout(binding = 0) buffer Y { float y[]; };\n" + declarations,
           "float v = y[i];\n" + body + "\ny[i] = v;");
    return "kernel k.comp -n 64 -b y=256:random";
  }

  void expect_limit(const std::string& declarations, const std::string& body, const std::string& text) const {
    expect_refusal(line_for(declarations, body), 2, "exceeds the limit of " + text);
  }

  const std::string function = "float f0(float a) { return a * a; }\n";
  const std::string structure = "struct S0 { float a; };\n";
};

TEST_F(ShaderLimits, GeneratedShadersOfOrdinarySizeRun) {
  const std::string calls = repeated(30, "float f{1}(float a) {{ return f{0}(a) + 1; }}\n");
  const std::string body =
      repeated(40, "if (v > {0}) v = {1}; else ") + "v = f30(v)" + repeated(1000, " + v") + ";";
  EXPECT_EQ(once(line_for(function + calls, body)).code, 0);
}

TEST_F(ShaderLimits, WhatWouldOverflowTheCompilersStackIsRefused) {
  expect_limit("", "v = v" + repeated(200'000, "+v") + ";", "");
  expect_limit("#if " + std::string(500'000, '(') + "1\n#endif", "", "");
}

TEST_F(ShaderLimits, WhatWouldOverwhelmADriverIsRefusedWithTheLimit) {
  expect_limit(function + repeated(70, "float f{1}(float a) {{ return f{0}(a); }}\n"), "v = f70(v);",
               "64 levels of calls");
  expect_limit(function + repeated(40, "float f{1}(float a) {{ return f{0}(f{0}(a)); }}\n"), "v = f40(v);",
               "262144 instructions");
  expect_limit("", repeated(260, "if (v > {0}) ") + "v = 1;", "256 levels of branches");
  expect_limit(structure + repeated(70, "struct S{1} {{ S{0} a; }};\n"), "S70 s; S70 t = s;",
               "64 levels of arrays and structs");
  expect_limit(structure + repeated(16, "struct S{1} {{ S{0} a, b; }};\n"), "S16 s; S16 t = s;",
               "65536 members");
  expect_refusal(
      line_for("layout(constant_id = 0) const uint N = 64;", "float a[N]; a[i] = v; v = a[uint(v)];") +
          " -c N=1e8",
      2, "65536 numbers in one variable");
}

}  // namespace
}  // namespace vkbench::test
