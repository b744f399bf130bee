// `vkbench kernel`, and the same in scenarios.
#include <random>

#include "tests/support/shaders.h"

namespace vkbench::test {
namespace {

using results::Status;
using testing::HasSubstr;

const std::string kData = "layout(binding = 0) buffer Data { float data[]; };";
const std::string kScale = "kernel scale.comp -n 128 --buffer data=4*n:random --constant factor=3";

class OwnKernel : public WithShaders {
 protected:
  OwnKernel() {
    shader("scale.comp", kData + "layout(push_constant) uniform C { float factor; };", "data[i] *= factor;");
  }

  void expect_error(const std::string& line, const std::string& text) const {
    const Measured run = once(line);
    EXPECT_EQ(run.code, 2) << line;
    EXPECT_THAT(run.err, HasSubstr(text));
  }
};

TEST_F(OwnKernel, TheExamplesAreVerifiedFromAnotherFolder) {
  const std::string examples = "run " VKBENCH_SOURCE_DIR "/scenarios/examples/";
  for (const Environment& driver : {lavapipe(), swiftshader(), with_profile(lavapipe(), "minimum")}) {
    const Environment strict = with_strict_validation(driver);
    REQUIRE_INSTALLED(strict);
    expect_verified(once(examples + "reduction.json -n 1,70001", strict), 2);
    const Measured product = once(examples + "matmul.json -n 37 --filter tile=4 --filter tile=8", strict);
    expect_verified(product, 2);
    EXPECT_EQ(product.row().id, "kernel/dispatch/any/n=37/shader=matmul/tile=4");
    EXPECT_EQ(product.row().work, 2 * 37 * 37 * 37);
  }
  EXPECT_THAT(once("run matmul.json -n 37", with_profile(lavapipe(), "minimum")).row(2).reason,
              HasSubstr("maxComputeWorkGroupInvocations"));
}

TEST_F(OwnKernel, ABrokenExampleIsWrong) {
  edit("reduce.comp", "reduce.comp", "reach > 0", "reach > 1");
  EXPECT_THAT(once("run reduction.json -n 5000").row().reason, HasSubstr("buffer total, index 0: expected"));
}

TEST_F(OwnKernel, FloatsAreComparedWithAFileWithinTheTolerance) {
  std::mt19937 random(7);
  std::vector<float> values(128);
  std::generate(values.begin(), values.end(), [&] { return static_cast<float>(1 + random() % 1000); });
  sandbox.write("in.bin", bytes_of(values));
  std::for_each(values.begin(), values.end(), [](float& value) { value *= 3; });
  sandbox.write("out-128.bin", bytes_of(values));
  values[77] *= 1.001F;
  sandbox.write("off.bin", bytes_of(values));
  const std::string line =
      "kernel scale.comp -n 128 --buffer data=@in.bin -c factor=3 --runs 5 --expect data=";
  const Measured exact = measure(line + "out-{n}.bin");
  expect_verified(exact, 1);
  EXPECT_TRUE(exact.row().params.contains("input"));
  EXPECT_THAT(measure(line + "off.bin").row().reason, HasSubstr("buffer data, index 77"));
  expect_verified(measure(line + "off.bin --tolerance 0.002"), 1);
  expect_verified(measure(line + "off.bin --absolute-tolerance 4"), 1);
  EXPECT_EQ(measure(line + "off.bin --tolerance 0.0009 --absolute-tolerance 0.0002").code, 3);
  EXPECT_THAT(measure(line + "in.bin").row().reason, HasSubstr("checks nothing"));
  expect_refusal(line + "off.bin -o csv:off.bin", 2, "will not write");
}

TEST_F(OwnKernel, AKernelThatWorksInPlaceIsRestoredAndNeverBatched) {
  REQUIRE_INSTALLED(swiftshader());  // lavapipe ends every loop
  // A sample that meets the output of an earlier one never ends.
  shader("count.comp", "layout(binding = 0) volatile buffer D { uint data[]; };",
         "while (data[i] != 0) { data[i] = 1; } data[i] += 1;");
  sandbox.write("ones.bin", bytes_of(std::vector<std::uint32_t>(64, 1)));
  const std::string line = "kernel count.comp -n 64 -b data=256 --expect data=ones.bin --runs 9";
  expect_verified(measure(line, swiftshader()), 1);
  EXPECT_EQ(measure(line + " --timer wall", swiftshader()).row().batch, 1);
}

TEST_F(OwnKernel, MixedStructsUniformsAndSetsGetRandomValuesOfTheirTypes) {
  const std::string declarations = R"(struct Item { float weight; int key; };
    layout(set = 1, binding = 5) readonly buffer In { uint header; Item items[]; };
    layout(binding = 2) uniform Factors { vec4 factors; };
    layout(binding = 0) writeonly buffer Out { uint fine[]; };)";
  shader("ranges.comp", declarations,
         "fine[i] = uint(items[i].weight >= 5 && items[i].weight < 9 && items[i].key >= 5 && items[i].key < "
         "9 && "
         "factors.w > 0 && factors.w < 1);");
  sandbox.write("ones.bin", bytes_of(std::vector<std::uint32_t>(640, 1)));
  const Environment strict = with_strict_validation(lavapipe());
  REQUIRE_INSTALLED(strict);
  expect_verified(once("kernel ranges.comp -n 640 -b In=4+8*n:random(5,9) -b factors=16:random -b 0=4*n "
                       "--expect 0=ones.bin",
                       strict),
                  1);
}

TEST_F(OwnKernel, ConstantsDefinesBuffersAndTheGridAreAxes) {
  std::filesystem::create_directory(sandbox.path("lib"));
  sandbox.write("lib/step.glsl",
                "\xef\xbb\xbf"
                "const uint STEP = 2;\r\n");
  sandbox.write("sweep.comp", R"(#version 450
    #include "step.glsl"
    layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const uint TIMES = 1;
    layout(binding = 0) writeonly buffer D { uint data[]; };
    void main() { data[gl_GlobalInvocationID.x] = STEP * TIMES + ADD; })");
  sandbox.write("eleven.bin", bytes_of(std::vector<std::uint32_t>(64, 11)));
  const Measured run = once(
      "kernel sweep.comp -I lib -n 64 -c local_x=16..32 -c TIMES=5 -D ADD=1,2 -b data=4*n "
      "--grid n/local_x,1 --expect data=eleven.bin --bytes 4*n");
  ASSERT_EQ(run.record.rows.size(), 8) << run.err;
  for (const results::Row& row : run.record.rows) {
    const bool right = row.id.contains("add=1/grid=n:local_x");
    EXPECT_EQ(row.status, right ? Status::kOk : Status::kWrong) << row.id;
  }
  EXPECT_EQ(run.row().id, "kernel/dispatch/any/n=64/add=1/grid=n:local_x/local_x=16/shader=sweep/times=5");
}

TEST_F(OwnKernel, EveryReportShowsThatARowIsUnverified) {
  measure(kScale + " --runs 10 -o earlier.json");
  ASSERT_FALSE(measure(kScale + " --runs 10").row().verified);
  for (const std::string format :
       {"table", "markdown", "html", "google-benchmark", "github-action", "bencher"}) {
    EXPECT_THAT(sandbox.vkbench({"report", "result.json", "--format", format}).out, HasSubstr("unverified"))
        << format;
  }
  for (const std::string format : {"table", "markdown", "json", "junit"}) {
    EXPECT_THAT(
        sandbox.vkbench({"check", "result.json", "--baseline", "earlier.json", "--format", format}).out,
        HasSubstr(format == "json" ? "\"verified\":false" : "unverified"));
  }
  EXPECT_THAT(sandbox.vkbench({"compare", "result.json", "--format", "json"}).out,
              HasSubstr("\"verified\":false"));
}

TEST_F(OwnKernel, MistakesAreNamedBeforeAnyDeviceIsOpened) {
  shader("typo.comp", kData, "data[i] = nothing;");
  expect_error("kernel typo.comp -n 64 -b data=256", "typo.comp:6");
  sandbox.write("loop.glsl", "#include \"loop.glsl\"\n");
  shader("loop.comp", "#include \"loop.glsl\"", "");
  expect_error("kernel loop.comp -n 64", "include itself");
  shader("image.comp", "layout(binding = 0, r32f) uniform image2D picture;",
         "imageStore(picture, ivec2(i), vec4(0));");
  expect_error("kernel image.comp -n 64", "\"picture\" is an image");
  expect_error("kernel scale.comp -n 64 -c factor=1", "add --buffer data=BYTES");
  expect_error("kernel scale.comp -n 64 -b data=256", "--constant factor=VALUE");
  expect_error("kernel scale.comp -b data=256 -c factor=1", "--size");
  expect_error("kernel scale.comp -n 64 -b data=n/3 -c factor=1", "not a whole number");
  expect_error("kernel scale.comp -n 64 -b data=256:randm -c factor=1", "did you mean \"random\"");
  expect_error(kScale + " -c facter=1", "did you mean \"factor\"");
  expect_error(kScale + " -b other=4", "no binding \"other\"");
  expect_error(kScale + " --tolerance 0.1", "needs --expect or --reference");
  expect_error(kScale + " --bytes n --flops n", "one of bytes");
  expect_error(kScale + " --let a=1,1", "listed twice");
  expect_error("kernel", "no shader");
}

TEST_F(OwnKernel, DamagedSpirvNeverReachesTheDriverUnlessItIsValid) {
  compile("scale.comp", "scale.spv");
  const std::string whole = sandbox.read("scale.spv");
  std::mt19937 random(11);
  int refused = 0;
  for (int trial = 0; trial < 60; ++trial) {
    std::string bytes = trial % 4 == 0 ? whole.substr(0, random() % whole.size()) : whole;
    if (trial % 4 != 0) {
      char& byte = bytes[random() % (bytes.size() / 4) * 4];
      byte = static_cast<char>(byte ^ (1 + random() % 31));
    }
    sandbox.write("damaged.spv", bytes);
    const int code = once("kernel damaged.spv -n 64 -b 0=256 --let factor=1").code;
    EXPECT_THAT(code, testing::AnyOf(0, 2, 3, 4)) << "trial " << trial;
    refused += code == 2 ? 1 : 0;
  }
  EXPECT_GT(refused, 30);
}

TEST_F(OwnKernel, WhatThePhoneLacksIsUnsupportedWithItsName) {
  const Environment phone = with_profile(lavapipe(), "minimum");
  const auto reason = [&](const std::string& declarations, const std::string& body,
                          const std::string& more = "") {
    shader("large.comp", declarations + "\n" + kData, body);
    const Measured run = once("kernel large.comp -n 64 -b data=256" + more, phone);
    EXPECT_EQ(run.code, 4) << run.err;
    return run.row().reason;
  };
  EXPECT_THAT(reason("layout(constant_id = 0) const uint N = 4; shared float s[2 * N];",
                     "s[i] = 1; barrier(); data[i] = s[63 - i];", " -c N=4096"),
              HasSubstr("maxComputeSharedMemorySize"));
  EXPECT_THAT(reason("", "data[i] = float(double(data[i]) * 1.1lf);"), HasSubstr("shaderFloat64"));
  EXPECT_THAT(
      reason("#extension GL_KHR_shader_subgroup_arithmetic : require", "data[i] = subgroupAdd(data[i]);"),
      HasSubstr("subgroup arithmetic"));
  EXPECT_THAT(reason("", "data[0] = 1;", " --grid 70000"), HasSubstr("maxComputeWorkGroupCount"));
}

TEST_F(OwnKernel, AKernelThatNeverEndsTimesOutAndTheEarlierRowsAreKept) {
  REQUIRE_INSTALLED(swiftshader());  // lavapipe ends every loop
  shader("spin.comp",
         "layout(binding = 0) volatile buffer D { uint data[]; };"
         "layout(push_constant) uniform C { uint until; };",
         "while (data[0] != until) { data[1] = i; }");
  const Measured run = once("kernel spin.comp -n 64 -b data=8 -c until=0,1,2 --timeout 3", swiftshader());
  EXPECT_EQ(run.code, 3);
  ASSERT_EQ(run.record.rows.size(), 2);
  EXPECT_EQ(run.row(0).status, Status::kOk);
  EXPECT_THAT(run.row(1).reason, HasSubstr("did not finish within 3 s"));
}

TEST_F(OwnKernel, AScenarioListsTheFilesThatItNames) {
  EXPECT_EQ(sandbox.vkbench({"run", "matmul.json", "--list-inputs"}).out,
            "matmul.comp\nmatmul_reference.comp\n");
  EXPECT_EQ(sandbox.vkbench({"run", "reduction.json", "--list-inputs"}).out,
            "reduce_reference.comp\nreduce.comp\nreduce.comp\n");
}

}  // namespace
}  // namespace vkbench::test
