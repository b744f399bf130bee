// `vkbench ab`. The slow shader does a thousand times the work, so no load on the machine can hide it.
#include "results/json.h"
#include "tests/support/shaders.h"

namespace vkbench::test {
namespace {

using testing::HasSubstr;

const std::string kAbSaxpy = "ab saxpy --variant bandwidth -n 65536 --runs 10 --threshold 100 ";

class Ab : public WithShaders {
 protected:
  Ab() {
    edit("saxpy_plain.comp", "slow.comp", "y[i] = a * x[i] + y[i];",
         "float v = x[i]; for (uint k = 0; k < n / 64; ++k) { v = max(v, x[i] - float(k)); } y[i] += a * v;");
  }

  results::Record side(const std::string& letter) const {
    return results::read_record(sandbox.path("result." + letter + ".json"));
  }
};

TEST_F(Ab, ASlowerShaderFailsAndCheckAgreesOnTheTwoFiles) {
  const Measured run =
      measure(kAbSaxpy + "--shader saxpy_plain.comp --shader slow.comp --verdict verdict.md");
  EXPECT_EQ(run.code, 1) << run.out << run.err;
  EXPECT_THAT(sandbox.read("verdict.md"), HasSubstr("slower"));
  EXPECT_EQ(side("b").run.label, "B: slow.comp");
  EXPECT_EQ(side("a").rows.at(0).id, "saxpy/bandwidth/f32/n=65536/shader=saxpy_plain-or-slow");
  EXPECT_NE(side("a").rows.at(0).shader_hash, side("b").rows.at(0).shader_hash);
  EXPECT_EQ(sandbox.vkbench({"check", "result.b.json", "--baseline", "result.a.json"}).code, 1);
  EXPECT_EQ(measure(kAbSaxpy + "--shader slow.comp --shader saxpy_plain.comp").code, 0);
  EXPECT_EQ(side("b").rows.at(0).details.at("measurements"), results::Value(std::int64_t{5}));
}

TEST_F(Ab, BothSidesTakeTheSameRounds) {
  measure("ab saxpy --variant bandwidth -n 4096 --shader saxpy_plain.comp --shader slow.comp");
  EXPECT_GT(side("a").rows.at(0).samples.size(), 1);
  EXPECT_EQ(side("a").rows.at(0).samples.size(), side("b").rows.at(0).samples.size());
}

TEST_F(Ab, EitherSideMayBeWrong) {
  edit("saxpy_plain.comp", "bad.comp", "+ y[i]", "- y[i]");
  for (const char* shaders :
       {"--shader bad.comp --shader saxpy_plain.comp", "--shader saxpy_plain.comp --shader bad.comp"}) {
    const Measured run = measure(kAbSaxpy + shaders);
    EXPECT_EQ(run.code, 3);
    EXPECT_THAT(run.out, HasSubstr("index 0: expected"));
  }
}

TEST_F(Ab, TwoKernelsTwoDevicesAndTwoDrivers) {
  const std::string loose = " --runs 10 --threshold 100";
  measure(
      "ab kernel matmul_reference.comp matmul.comp -D TILE=8 -n 32 -b a=4*n^2:random -b b=4*n^2:random "
      "-b c=4*n^2 --grid n/8 --grid-y n/8 --reference matmul_reference.comp" +
      loose);
  EXPECT_FALSE(side("a").rows.at(0).verified);  // it is the reference
  EXPECT_TRUE(side("b").rows.at(0).verified);

  const Measured phones = measure("ab scan --variant shared --type u32 -n 1000 -d 610 -d 750" + loose,
                                  two_phones("adreno-610", "adreno-750"));
  EXPECT_THAT(side("a").device->name, HasSubstr("610"));
  EXPECT_THAT(side("b").device->name, HasSubstr("750"));
  EXPECT_THAT(phones.out, HasSubstr("scan/shared/u32/n=1000"));

  REQUIRE_INSTALLED(swiftshader());
  const Measured drivers =
      measure("ab run ci --filter scan/shared/u32/n=65536 --driver " + lavapipe().at("VK_ICD_FILENAMES") +
              " --driver " + swiftshader().at("VK_ICD_FILENAMES") + loose);
  EXPECT_THAT(side("b").device->name, HasSubstr("SwiftShader"));
  EXPECT_TRUE(side("a").rows.at(0).verified && side("b").rows.at(0).verified);
  EXPECT_THAT(drivers.out, HasSubstr("The driver changed from llvmpipe"));
}

TEST_F(Ab, NeedsExactlyTwoSides) {
  expect_refusal("ab saxpy --shader slow.comp", 2, "needs two sides");
  expect_refusal("ab kernel a.comp b.comp c.comp", 2, "more than twice");
  expect_refusal("ab saxp", 2, "did you mean \"saxpy\"");
}

}  // namespace
}  // namespace vkbench::test
