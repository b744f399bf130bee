// --shader on saxpy and fma-flops.
#include "tests/support/shaders.h"

namespace vkbench::test {
namespace {

using testing::HasSubstr;

class OwnShader : public WithShaders {};

TEST_F(OwnShader, SaxpyIsVerifiedUnderEveryProtocolOnTheWeakestPhone) {
  const Environment phone = with_strict_validation(with_profile(lavapipe(), "minimum"));
  REQUIRE_INSTALLED(phone);
  for (const std::string name : {"saxpy_plain", "saxpy_vec4"}) {
    const Measured run = once("saxpy -n 1,4099 --shader " + name + ".comp", phone);
    expect_verified(run, 6);
    EXPECT_EQ(run.row().id, "saxpy/bandwidth/f32/n=1/shader=" + name);
  }
}

TEST_F(OwnShader, AWrongOrPartialResultIsWrong) {
  for (const auto& [right, wrong] :
       {std::pair{"a * x[i] + y[i]", "a * y[i] + x[i]"}, {"i < n", "i < n - 1"}}) {
    edit("saxpy_plain.comp", "bad.comp", right, wrong);
    const Measured run = once("saxpy --variant bandwidth -n 1000 --shader bad.comp");
    EXPECT_EQ(run.code, 3);
    EXPECT_EQ(run.row().status, results::Status::kWrong);
  }
}

TEST_F(OwnShader, SpirvMayHaveAnyEntryPointAndAFixedWorkgroup) {
  edit("saxpy_plain.comp", "fixed.comp", "local_size_x_id = 0", "local_size_x = 48");
  compile("fixed.comp", "fixed.spv", {"-e", "saxpy", "--source-entrypoint", "main"});
  const Measured run = once("saxpy --variant bandwidth -n 1000 --shader fixed.spv");
  expect_verified(run, 1);
  EXPECT_EQ(run.row().tuning.at("local_size"), 48);
  expect_refusal("saxpy --shader fixed.spv --tune local_size=64", 2, "fixes its own at 48");
}

TEST_F(OwnShader, SpirvFromOpenClRunsOnVulkan11) {
  const Environment phone = with_strict_validation(with_profile(lavapipe(), "mali-g76"));
  REQUIRE_INSTALLED(phone);
  const std::string source = VKBENCH_SOURCE_DIR "/tests/cli/opencl_style.spvasm";
  ASSERT_EQ(sandbox.run({"spirv-as", "--target-env", "spv1.0", source, "-o", "cl.spv"}).code, 0);
  expect_verified(once("saxpy --variant bandwidth -n 1000 --shader cl.spv --tune local_size=1,96", phone), 2);
}

TEST_F(OwnShader, FmaCountsTheAccumulatorsAndIsUnverified) {
  const Measured run = once("fma-flops --shader fma.comp -n 256 --iters 10 --accum 2,4");
  ASSERT_EQ(run.code, 0) << run.err;
  EXPECT_EQ(run.row(0).work, 2 * 256 * 10 * 2);
  EXPECT_EQ(run.row(1).work, 2 * 256 * 10 * 4);
  EXPECT_FALSE(run.row().verified);
  EXPECT_EQ(once("fma-flops --shader fma.comp -n 256 --iters 10").row().work, 2 * 256 * 10 * 8);

  edit("fma.comp", "half.comp", "item < work_items", "item < work_items / 2");
  EXPECT_THAT(once("fma-flops --shader half.comp -n 256 --iters 10").row().reason,
              HasSubstr("128 was not written"));
}

TEST_F(OwnShader, WhatDoesNotFitTheInterfaceIsRefused) {
  expect_refusal("saxpy --shader matmul_reference.comp", 2, "binding 2");
  expect_refusal("saxpy --shader fma.comp", 2, "16 bytes of push constants");
  expect_refusal("saxpy --shader saxpy_plain.comp --variant cpu-seq", 2, "runs only as");
  expect_refusal("saxpy --shader saxpy_plain.comp --tune vectors=2", 2, "only the built-in shader");
  expect_refusal("saxpy --shader saxpy_plain.comp -o table:saxpy_plain.comp", 2, "will not write");
  expect_refusal("saxpy --define A=1", 2, "no --shader");
  expect_refusal("fma-flops --shader fma.comp --type f16", 2, "on f32");
}

}  // namespace
}  // namespace vkbench::test
