// Finding a device, and all that is refused before anything runs.
#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using StartUp = Measuring;
using testing::HasSubstr;

TEST_F(StartUp, WithoutALoader) {
  // Libraries that cannot be loaded, ahead of the real ones.
  sandbox.write("libvulkan.so.1", "");
  sandbox.write("libvulkan.so", "");
  const Environment none{{"LD_LIBRARY_PATH", sandbox.path("")}};
  expect_refusal("saxpy", 4, "no Vulkan loader", none);
  expect_refusal("devices", 4, "no Vulkan loader", none);
  const Measured on_host = once("scan --variant cpu-seq --type u32 -n 100", none);
  expect_verified(on_host, 1);
  EXPECT_FALSE(on_host.record.device);
}

TEST_F(StartUp, WithoutADriver) {
  expect_refusal("run", 4, "no Vulkan driver",
                 {{"VK_ICD_FILENAMES", "absent.json"}, {"VK_DRIVER_FILES", "absent.json"}});
}

TEST_F(StartUp, ANamedDriverIsUsedOrNothingIs) {
  sandbox.write(
      "broken.json",
      R"({"file_format_version": "1.0.0", "ICD": {"library_path": "absent.so", "api_version": "1.3.0"}})");
  const Outcome broken = sandbox.vkbench({"saxpy", "--driver", "broken.json"}, lavapipe());
  EXPECT_EQ(broken.code, 4);
  EXPECT_THAT(broken.err, HasSubstr("the driver \"broken.json\" does not load"));
  expect_refusal("saxpy --driver absent.json", 2, "cannot read \"absent.json\"");
  REQUIRE_INSTALLED(swiftshader());
  const std::string manifest = swiftshader().at("VK_ICD_FILENAMES");
  EXPECT_THAT(sandbox.vkbench({"devices", "--driver", manifest}, lavapipe()).out,
              testing::AllOf(HasSubstr("0: SwiftShader"), testing::Not(HasSubstr("llvmpipe"))));
}

TEST_F(StartUp, ADeviceIsChosenByIndexNameOrIds) {
  Environment phones = two_phones("adreno-750", "mali-g715");
  for (const std::string wanted : {"1", "MALI", "g715", "715"}) {
    EXPECT_THAT(sandbox.vkbench({"info", "-d", wanted}, phones).out, HasSubstr("Mali-G715")) << wanted;
  }
  phones["VKBENCH_DEVICE"] = "mali";
  const std::string listed = sandbox.vkbench({"devices"}, phones).out;
  EXPECT_THAT(listed, testing::ContainsRegex(
                          "0: Adreno.*passed over: it does not match \"mali\".*1: Mali.*selected"));
  EXPECT_THAT(once("saxpy --variant latency -n 8 -d 0", phones).record.device.value().name,
              HasSubstr("Adreno"));
  expect_refusal("saxpy -d adreno", 4, "no device matches \"adreno\"; found 0: llvmpipe");
  expect_refusal("saxpy -d 1", 4, "no device matches \"1\"");
}

TEST_F(StartUp, InfoIsTheBlockOfAResultFile) {
  const Environment phone = with_profile(lavapipe(), "adreno-640");
  const auto info = nlohmann::json::parse(sandbox.vkbench({"info", "--format", "json"}, phone).out);
  const auto& device = info.at("device");
  EXPECT_EQ(device.at("driver_version"), "512.490.0");
  EXPECT_EQ(device.at("subgroup").at("operations"), "basic vote");
  EXPECT_EQ(device.at("features").at("shaderFloat16"), true);
  EXPECT_EQ(device.at("features").at("shaderInt64"), false);
  EXPECT_EQ(device.at("timestamps").at("valid_bits"), 48);
  EXPECT_EQ(device.at("memory_types").at(1).at("flags"), "device-local host-visible host-cached");
  once("saxpy --variant latency -n 8", phone);
  const auto saved = nlohmann::json::parse(sandbox.read("result.json"));
  EXPECT_EQ(saved.at("device"), device);
  EXPECT_EQ(saved.at("host"), info.at("host"));
}

TEST_F(StartUp, BadFlagsGetOneLine) {
  expect_refusal("saxpy -n 0", 2, "\"0\" is too small");
  expect_refusal("saxpy -n 2^64", 2, "\"2^64\" is too large");
  expect_refusal("saxpy -n 99999999999999999999", 2, "is too large");
  expect_refusal("hotsort -n 2^62", 2, "is too large");
  expect_refusal("saxpy -n 1,024", 2, "ambiguous");
  expect_refusal("saxpy -n 1..1G:+1", 2, "more than the limit");
  expect_refusal("scan --variant singlepass", 2, "did you mean \"single-pass\"?");
  expect_refusal("scan --type u64", 2, "unknown type \"u64\"");
  expect_refusal("sacn", 2, "did you mean \"scan\"?");
  expect_refusal("scan --frobnicate", 2, "--frobnicate");
  expect_refusal("scan --tune local_size", 2, "is not KEY=VALUE");
  expect_refusal("scan --tune localsize=64", 2, "did you mean \"local_size\"?");
  expect_refusal("scan --tune local_size=48", 2, "not a power of two");
  expect_refusal("scan --variant cpu-seq --tune local_size=64", 2, "nothing to tune");
  expect_refusal("saxpy --variant latency --in-flight 8", 2, "applies to the variant throughput");
  expect_refusal("fma-flops --type f32 --accum 1025", 2, "the most is 1024");
  expect_refusal("fma-flops --type f32 --accum 4 --tune accum=8", 2, "given twice");
  expect_refusal("saxpy --runs 0", 2, "too small");
  expect_refusal("saxpy --max-time soon", 2, "is not a time");
  expect_refusal("saxpy --timer cpu", 2, "unknown timer");
  expect_refusal("saxpy --subgroup-size 64", 2, "takes the powers of two from 8 to 8");
}

TEST_F(StartUp, AnOutputIsCheckedBeforeTheDeviceIs) {
  std::filesystem::create_directory(sandbox.path("folder.json"));
  expect_refusal("run -d absent -o absent/result.json", 2,
                 "cannot write \"absent/result.json\": No such file");
  expect_refusal("run -d absent -o folder.json", 2, "cannot write \"folder.json\": Is a directory");
  expect_refusal("run -d absent -o result.xyz", 2, "result.xyz");
  sandbox.write("earlier.json", "earlier");
  expect_refusal("run -d absent -o earlier.json", 4, "no device matches");
  EXPECT_EQ(sandbox.read("earlier.json"), "earlier");
}

TEST_F(StartUp, WhatDoesNotFitIsUnsupportedAndNamesTheLimit) {
  const Measured some = once("saxpy --variant bandwidth -n 100,2^40");
  EXPECT_EQ(some.code, 0);
  EXPECT_TRUE(some.row(0).verified);
  EXPECT_EQ(some.row(1).status, results::Status::kUnsupported);
  EXPECT_THAT(some.row(1).reason, HasSubstr("maxStorageBufferRange"));
  const auto expect_none_runs = [&](const std::string& line, const std::string& limit) {
    const Measured none = once(line);
    EXPECT_EQ(none.code, 4) << line;
    EXPECT_THAT(none.row().reason, HasSubstr(limit));
    EXPECT_THAT(none.err, HasSubstr(limit));
  };
  expect_none_runs("scan --variant cpu-seq -n 2^44", "host memory");
  expect_none_runs("fma-flops --type f32 --local-size 2048", "maxComputeWorkGroupInvocations");
  expect_none_runs("fma-flops --type f32 -n 8 --accum 1 --iters 2^20 --chunk-iters 1", "dispatches");
  expect_none_runs("hotsort --variant hotsort -n 9 --type u64 --tune local_size=256 --tune keys=32",
                   "maxComputeSharedMemorySize");
  expect_none_runs("saxpy --variant throughput -n 9 --queues 2", "2 queues exceed");
}

TEST_F(StartUp, EveryCommandHasHelpWithAnExample) {
  for (const std::string command :
       {"run", "saxpy", "fma-flops", "scan", "hotsort", "bandwidth", "kernel", "ab", "ab kernel", "ab run",
        "devices", "info", "compare", "check", "baseline", "report", "manual"}) {
    const Outcome help = sandbox.vkbench(split(command + " --help", ' '));
    EXPECT_EQ(help.code, 0);
    EXPECT_THAT(help.out, HasSubstr("Example:\n  vkbench " + command));
  }
}

}  // namespace
}  // namespace vkbench::test
