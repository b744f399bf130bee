// What "verified" means: the wrong kernels that must not pass, beside the right ones that look like them.
#include <array>
#include <random>
#include <regex>

#include "support/files.h"
#include "tests/support/shaders.h"

namespace vkbench::test {
namespace {

using results::Status;
using testing::HasSubstr;

class Verification : public WithShaders {
 protected:
  /// `x` is random, and `y` is given no contents.
  Measured run(const std::string& body, const std::string& more = "",
               const Environment& environment = lavapipe()) const {
    shader("k.comp", declarations, body);
    return once("kernel k.comp -n 128 -b x=512:random -b y=512" + more, environment);
  }

  Measured against(const std::string& body, const std::string& reference, const std::string& more = "",
                   const Environment& environment = lavapipe()) const {
    shader("r.comp", declarations, reference);
    return run(body, more + " --reference r.comp", environment);
  }

  static void expect_broken(const Measured& run, const std::string& reason, Status status = Status::kWrong) {
    ASSERT_EQ(run.code, 3) << run.err << run.out;
    EXPECT_EQ(run.row().status, status);
    EXPECT_THAT(run.row().reason, HasSubstr(reason));
  }

  std::string declarations =
      "layout(binding = 0) buffer X { float x[]; }; layout(binding = 1) buffer Y { float y[]; };";
};

TEST_F(Verification, OutputThatIsRightOnlyBecauseItStartedAsZerosIsWrong) {
  const std::string skips = "if (x[i] > 0.5) y[i] = x[i];";
  const std::string whole = "y[i] = x[i] > 0.5 ? x[i] : 0;";
  expect_broken(against(skips, whole), "it was not written");
  expect_verified(against(skips, whole, ":zeros"), 1);

  std::vector<float> values(128, 1);
  values[100] = 0;
  sandbox.write("y.bin", bytes_of(values));
  expect_broken(run("if (i != 100 && x[i] >= 0) y[i] = 1;", " --expect y=y.bin"), "buffer y, index 100");
}

TEST_F(Verification, ScattersHistogramsAndUpdatesInPlaceAreRight) {
  const Environment phone = with_strict_validation(with_profile(lavapipe(), "minimum"));
  REQUIRE_INSTALLED(phone);
  const std::string scatter = "if (x[i] > 0.5) y[127 - i] = x[i];";
  expect_verified(against(scatter, "if (x[127 - i] > 0.5) y[i] = x[127 - i];", "", phone), 1);
  expect_verified(against("y[i] = x[127 - i] > 0.5 ? x[127 - i] : 0;", scatter), 1);
  expect_verified(against("x[i] *= 2; y[i] += x[i];", "x[i] += x[i]; y[i] = x[i];"), 1);
  declarations = "layout(binding = 0) buffer X { float x[]; }; layout(binding = 1) buffer Y { uint y[]; };";
  const std::string counts = "uint c = 0; for (uint k = 0; k < 128; ++k) c += uint(uint(x[k] * 16) == i);";
  const std::string adds = "atomicAdd(y[uint(x[i] * 16)], 1);";
  expect_verified(against(adds, counts + "y[i] = c;", "", phone), 1);
  expect_verified(against(counts + "if (c > 0) y[i] = c;", adds), 1);
}

TEST_F(Verification, NeitherPaddingNorAValueThatEqualsThePoisonIsUnwritten) {
  declarations = "layout(binding = 0) buffer X { float x[]; }; layout(binding = 1) buffer Y { uvec3 y[]; };";
  sandbox.write("y.bin", bytes_of(std::vector(32, std::array{0U, ~0U, 1U, 0U})));
  const Measured padded = run("if (i < 32) y[i] = uvec3(0, ~0u, x[i] >= 0);", " --expect y=y.bin");
  expect_verified(padded, 1);
  EXPECT_FALSE(padded.row().details.contains("written_share"));
}

TEST_F(Verification, TheRowSaysHowMuchOfTheOutputWasWritten) {
  const Measured half = against("y[i] = 2 * x[i];", "y[i] = x[i] + x[i];", " --grid 1");
  expect_verified(half, 1);
  EXPECT_EQ(half.row().details.at("written_share"), results::Value(0.5));
  EXPECT_THAT(half.out, HasSubstr("wrote 50% of its output"));
  EXPECT_THAT(run("y[i] += x[i];", ":random --grid 1").out, HasSubstr("changed 50% of its output"));
  EXPECT_THAT(run("y[i] = floor(2 * x[i]);").out, testing::Not(HasSubstr("of its output")));
}

TEST_F(Verification, AnOutputOfNothingButNanChecksNothing) {
  expect_broken(against("y[i] = sqrt(-1 - x[i]);", "y[i] = log(-1 - x[i]);"), "NaN throughout",
                Status::kFailed);
  expect_broken(against("y[i] = sqrt(-1 - x[i]);", "y[i] = log(-1 - x[i]);", " --grid 1"), "NaN throughout",
                Status::kFailed);
  expect_broken(against("y[i] = exp(200 + x[i]);", "y[i] = exp(300 + x[i]);"), "infinite", Status::kFailed);
  expect_verified(against("y[i] = sqrt(x[i] - 0.5);", "y[i] = sqrt(4 * x[i] - 2) / 2;"), 1);
}

TEST_F(Verification, ADamagedInputIsWrong) {
  expect_broken(against("y[i] = 2 * x[i]; if (i == 77) x[i] *= 1.000001;", "y[i] = 2 * x[i];"),
                "buffer x, index 77");
  edit("saxpy_plain.comp", "flips.comp", "readonly", "");
  edit("flips.comp", "flips.comp", "a * x[i] + y[i];", "a * x[i] + y[i]; x[i] = -x[i];");
  for (const std::string runs : {"1", "2"}) {
    expect_broken(
        measure("saxpy --variant bandwidth -n 100 --tune local_size=64 --shader flips.comp --warmup 0 "
                "--runs " +
                runs),
        "changes its input x");
  }
}

TEST_F(Verification, AShaderIsNotItsOwnReference) {
  declarations += "layout(constant_id = 0) const uint WAY = 0;";
  const std::string body = "y[i] = WAY == 0 ? 2 * x[i] : x[i] + x[i];";
  const Measured copy = against(body, "// a copy\n" + body);
  EXPECT_EQ(copy.code, 2);
  EXPECT_THAT(copy.err, HasSubstr("same code"));

  sandbox.write("ways.json", R"({"benchmarks": [{"benchmark": "kernel", "file": "k.comp", "n": 128,
    "buffer": {"x": "512:random", "y": 512}, "constant": {"WAY": [0, 1]},
    "reference": {"file": "k.comp", "constant": {"WAY": 0}}}]})");
  const Measured sweep = once("run ways.json");
  EXPECT_EQ(sweep.code, 0);
  EXPECT_FALSE(sweep.row(0).verified);
  EXPECT_TRUE(sweep.row(1).verified);

  shader("new.comp", declarations, "y[i] = x[i] * 4 / 2;");
  EXPECT_NE(once("ab kernel k.comp new.comp --reference k.comp -n 128 -b x=512:random -b y=512").code, 2);
  EXPECT_THAT(sandbox.read("result.b.json"), testing::ContainsRegex("\"verified\": ?true"));
}

TEST_F(Verification, AWriteOutsideABufferIsWrongHoweverFarAndWhateverItsValue) {
  const Environment strict = with_strict_validation(lavapipe());
  REQUIRE_INSTALLED(strict);
  std::mt19937 random(2);
  for (const Environment& driver : {strict, swiftshader()}) {
    REQUIRE_INSTALLED(driver);
    const std::size_t shift = 1 + random() % 100'000;
    expect_broken(run("y[i + " + std::to_string(shift) + "] += 0 * x[i];", "", driver),
                  "writes element " + std::to_string(127 + shift) + " of \"y\", past its end");
  }
  expect_broken(run("y[int(i) - 1] = x[i];"), "element -1 of \"y\", before its start");
  expect_broken(run("if (i <= y.length()) y[i] = x[0];", " --grid 3"), "element 128");
  expect_verified(against("if (i < y.length()) y[i] = y.length() * x[i];", "if (i < 128) y[i] = 128 * x[i];",
                          " --grid 3"),
                  1);
  expect_broken(against("y[i] = x[i];", "y[i] = x[i]; y[128] = 1;"), "the reference", Status::kFailed);
}

TEST_F(Verification, AReadPastTheEndIsWrongUnlessItsValueIsUnused) {
  sandbox.write("short.bin", bytes_of(std::vector(100, 0.25F)));
  shader("k.comp", declarations, "y[i] = 2 * x[i];");
  shader("r.comp", declarations, "y[i] = x[i] + x[i];");
  for (const std::string check : {"", " --reference r.comp"}) {
    expect_broken(once("kernel k.comp -n 128 -b x=@short.bin -b y=512" + check),
                  "400 bytes are 112 too short");
  }
  expect_verified(
      against("float next = x[i + 1]; y[i] = i < 127 ? next : 1;", "y[i] = i < 127 ? x[i + 1] : 1;"), 1);
}

TEST_F(Verification, GuardBytesFindAnOverrunOfABuiltInKernelOrOfOneThatCannotBeTraced) {
  for (const std::string line :
       {"saxpy --variant bandwidth -n 1000", "saxpy --variant latency -n 1000 --memory host",
        "fma-flops --type f32 -n 100 --iters 8 --accum 2"}) {
    expect_broken(once(line, with_fault(lavapipe(), "large_constant:word=1")),
                  "bytes past the end of binding 0");
  }
  declarations += "layout(binding = 2) buffer A { float a; }; layout(binding = 3) buffer B { float b; };";
  expect_broken(run("y[i + 2] += x[i] + a + b;", " -b a=4 -b b=4", with_profile(lavapipe(), "minimum")),
                "8 bytes past the end of \"y\"");
}

TEST_F(Verification, ABufferAsLargeAsTheDeviceBindsStillRuns) {
  const std::string profile = read_file(VKBENCH_SOURCE_DIR "/tests/profiles/minimum.json", 1U << 20U);
  sandbox.write("small.json",
                std::regex_replace(profile, std::regex("(Range|AllocationSize)\": \\d+"), "$1\": 16777216"));
  const Measured run = once("saxpy --variant bandwidth --tune local_size=128 --tune vectors=4 -n 2^22,2^22+1",
                            with_profile(lavapipe(), sandbox.path("small")));
  EXPECT_TRUE(run.row(0).verified) << run.row(0).reason;
  EXPECT_EQ(run.row(1).status, Status::kUnsupported);
}

TEST_F(Verification, ALoopThatTheDriverEndedEarlyIsNeverVerified) {
  declarations += "layout(push_constant) uniform C { uint steps; };";
  const std::string start = "uint s = uint(x[i] * 99);";
  const std::string half = "for (uint k = 0; k < steps / 2; ++k) s = s * 3 + (s >> 7);";
  const std::string kernel = start + half + half + "y[i] = s >> 8; if (i > 5) return;";
  const std::string reference =
      start + "for (uint k = steps; k > 0; --k) s = s * 3 + (s >> 7); y[i] = s >> 8;";
  const Measured run = against(kernel, reference, " -c steps=65000,70000");
  EXPECT_TRUE(run.row(0).verified) << run.row(0).reason;
  if (run.record.device.value().driver.contains("Mesa 22.")) {
    EXPECT_THAT(run.row(1).reason, HasSubstr("ended a loop of k.comp early"));
    expect_broken(against("y[i] = x[i] + steps;", reference, " -c steps=70000"), "loop of r.comp",
                  Status::kFailed);
  }
  REQUIRE_INSTALLED(swiftshader());
  expect_verified(against(kernel, reference, " -c steps=70000", swiftshader()), 1);
}

TEST_F(Verification, TracingTakesEveryVersionOfSpirv) {
  const Environment strict = with_strict_validation(lavapipe());
  REQUIRE_INSTALLED(strict);
  shader(
      "k.comp",
      "#pragma use_vulkan_memory_model\n#extension GL_KHR_memory_scope_semantics : require\n" + declarations,
      "for (int k = 0; k < x[i]; ++k) y[i + 5000] = 1;");
  shader("old.comp", declarations, "y[i + 5000] = x[i];");
  compile("k.comp", "new.spv", {"--target-env", "vulkan1.3", "-g"});
  compile("old.comp", "old.spv", {"--target-env", "vulkan1.0"});
  for (const std::string file : {"new.spv", "old.spv"}) {
    expect_broken(once("kernel " + file + " -n 128 -b x=512:random -b y=512", strict), "element 5127");
  }
}

TEST_F(Verification, OneIdIsBothAConstantAndTheWorkgroupSize) {
  sandbox.write("k.comp", R"(#version 450
    layout(constant_id = 0) const uint BLOCK = 32;
    layout(local_size_x_id = 0) in;
    layout(binding = 0) buffer Y { uint y[]; };
    void main() { y[gl_GlobalInvocationID.x] = gl_WorkGroupSize.x * 100 + BLOCK; })");
  sandbox.write("32.bin", bytes_of(std::vector(64, 3232)));
  sandbox.write("16.bin", bytes_of(std::vector(64, 1616)));
  const std::string line = "kernel k.comp -n 64 -b y=256 --grid n/BLOCK --expect y=";
  for (const std::string rest : {"32.bin", "16.bin -c BLOCK=16", "16.bin -c local_x=16"}) {
    expect_verified(once(line + rest), 1);
  }
  expect_refusal(line + "16.bin -c BLOCK=16 -c local_x=32", 2, "under another name");
}

TEST_F(Verification, ConstantsOf64BitsAreExact) {
  shader("k.comp", R"(#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
    layout(constant_id = 0) const uint64_t SET = 1ul;
    layout(constant_id = 1) const uint64_t KEPT = 0xfedcba9876543211ul;
    layout(push_constant) uniform C { uint64_t copy; int64_t least; uint64_t m; };
    layout(binding = 0) buffer Y { uint64_t y[]; };)",
         "y[0] = SET; y[1] = copy; y[2] = uint64_t(least); y[3] = m;");
  sandbox.write("y.bin", bytes_of<std::uint64_t>(
                             {~0ULL, 0xfedcba9876543211, (1ULL << 63U) + 1, 11400714819323198485U}));
  const std::string line =
      "kernel k.comp -n 1 -b y=32 --expect y=y.bin -c copy=KEPT -c least=1-2^63 --let m=11400714819323198485 "
      "-c SET=";
  expect_verified(once(line + "2^64-1"), 1);
  expect_refusal(line + "2^64", 2, "does not fit");
}

TEST_F(Verification, TuningStaysWithinTheMemoryThatACaseDeclares) {
  // 32 MiB for each candidate's sums, and 80 for the harness.
  const Environment phone = with_fault(with_profile(lavapipe(), "adreno-750"), "small_budget:mib=113");
  expect_verified(once("fma-flops --variant alu --type i32 -n 2^23 --iters 1 --tune body=1", phone), 1);
}

}  // namespace
}  // namespace vkbench::test
