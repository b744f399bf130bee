// scripts/android.sh against a stand-in adb whose "device" is a shell on this machine.
#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "tests/support/drivers.h"

namespace vkbench::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Words = std::vector<std::string>;

/// A name that breaks under any missing or doubled quoting.
const std::string kAwkward = R"(it's "a" $HOME `id` & b;*\)";

std::string bytes(const std::vector<std::uint32_t>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof values[0]};
}

class Android : public testing::Test {
 protected:
  Android() : environment_(lavapipe()) {
    const char* search = std::getenv("PATH");
    const std::string path =
        VKBENCH_SOURCE_DIR "/tests/android:" + std::string(search == nullptr ? "" : search);
    std::string kept;
    for (const auto& [name, value] : environment_) {
      kept += name + " ";
    }
    environment_.insert({{"PHONE_VARIABLES", kept},
                         {"PHONE_SERIAL", "phone 1"},
                         {"PHONE_HIDDEN", host_.path("").parent_path()},
                         {"ANDROID_SERIAL", ""},
                         {"ANDROID_NDK_HOME", ""},
                         {"VKBENCH_ANDROID_DIR", phone_.path("home")},
                         {"PATH", path}});
  }

  pid_t start(Words arguments, const std::string& executable) const {
    arguments.insert(arguments.begin(),
                     {VKBENCH_SOURCE_DIR "/scripts/android.sh", "--executable", executable});
    return host_.start(arguments, environment_);
  }

  Outcome android(const Words& arguments, const std::string& executable = VKBENCH_EXECUTABLE) const {
    return host_.finish(start(arguments, executable));
  }

  /// A shell script to push in place of vkbench.
  std::string program(const std::string& script) const {
    phone_.write("program", "#!/bin/sh\n" + script);
    return phone_.path("program");
  }

  void write(const std::string& name, const std::string& content) const {
    fs::create_directories(host_.path(name).parent_path());
    host_.write(name, content);
  }

  Sandbox host_;
  Sandbox phone_;
  Environment environment_;
};

TEST_F(Android, ArgumentsAndTheExitCodeArriveUnchanged) {
  write("file", "");
  environment_["VKBENCH_DEVICE"] = kAwkward;
  const std::string echo = program(R"(printf '[%s]' "$VKBENCH_DEVICE" "$@"; exit 5)");
  const Outcome outcome = android({"scan", kAwkward, "", "two\nlines", "--label", host_.path("file")}, echo);
  EXPECT_EQ(outcome.out, "[" + kAwkward + "][scan][" + kAwkward + "][][two\nlines][--label][" +
                             host_.path("file").string() + "]");
  EXPECT_EQ(outcome.code, 5) << outcome.err;
  EXPECT_THAT(android({}, echo).out, testing::EndsWith("][run]"));
  EXPECT_TRUE(fs::is_empty(phone_.path("home")));
}

TEST_F(Android, PushesTheInputAndPullsEverySpellingOfAnOutput) {
  write(kAwkward + "/in", bytes({3, 1, 2}));
  const std::string folder = host_.path(kAwkward);
  const Outcome outcome =
      android({"hotsort", "--variant", "hotsort", "--type", "u32", "--runs", "1", "--input=" + folder + "/in",
               "--dump", kAwkward + "/dump", "-o", "csv:" + folder + "/a", "-o" + folder + "/b.json",
               "--output=json:c", "--output", kAwkward + "/../d.md"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(host_.read(kAwkward + "/dump"), bytes({1, 2, 3}));
  for (const std::string& name : Words{kAwkward + "/a", kAwkward + "/b.json", "c", "d.md"}) {
    EXPECT_THAT(host_.read(name), HasSubstr("hotsort")) << name;
  }
}

TEST_F(Android, PushesWhatAScenarioRefersTo) {
  write("data/it's here", bytes({1, 2, 3}));
  write("far", bytes({1, 2, 3, 4, 5}));
  write("my suites/suite.json", R"({
    // One input beside the scenario's folder, and one by its absolute path.
    "defaults": {"variant": "shared", "type": "u32", "runs": 1},
    "benchmarks": [{"benchmark": "scan", "input": "../data/it's here"},
                   {"benchmark": "scan", "input": ")" +
                                    host_.path("far").string() + "\"}]}");
  for (const std::string& scenario : Words{"my suites/suite.json", host_.path("my suites/suite.json")}) {
    const Outcome outcome = android({"run", "--no-verify", scenario, "--format", "json"});
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("u32/n=3/"), HasSubstr("u32/n=5/")));
  }
}

TEST_F(Android, CarriesFoldersBothWays) {
  write("old runs/deep/one.json", "one ");
  write("tuned.json", "two");
  const std::string join = program(R"(mkdir "$7" && cat "$3/deep/one.json" "$5" >"$7/both")");
  const Outcome outcome = android(
      {"run", "--baseline", "old runs", "--tunings", host_.path("tuned.json"), "--disassembly", "code"},
      join);
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(host_.read("code/both"), "one two");
}

TEST_F(Android, AnUpdatedBaselineReplacesTheOldOne) {
  for (const char* name : {"phone/run-1.json", "phone/run-2.json", "other/run-1.json"}) {
    write(std::string("baselines/") + name, "old");
  }
  const std::string update = program("cd baselines/phone && rm run-2.json && printf new >run-1.json");
  ASSERT_EQ(android({"baseline", "update"}, update).code, 0);
  EXPECT_EQ(host_.read("baselines/phone/run-1.json"), "new");
  EXPECT_FALSE(fs::exists(host_.path("baselines/phone/run-2.json")));
  EXPECT_EQ(host_.read("baselines/other/run-1.json"), "old");
}

TEST_F(Android, ARefusedRunLeavesTheEarlierOutput) {
  write("out.json", "earlier");
  const Outcome outcome = android({"scan", "--type", "u32", "--input", "absent", "-o", "out.json"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("absent"));
  EXPECT_EQ(host_.read("out.json"), "earlier");
}

TEST_F(Android, ChoosesTheDeviceBySerial) {
  const std::string echo = program(R"(echo "$@")");
  EXPECT_EQ(android({"info", "--serial", "phone 1"}, echo).out, "info\n");
  const Outcome other = android({"--serial=phone 2", "info"}, echo);
  EXPECT_EQ(other.code, 4);
  EXPECT_THAT(other.err, HasSubstr("'phone 2' not found"));
}

TEST_F(Android, SaysWhatIsWrongBeforeItTouchesTheDevice) {
  const std::vector<std::pair<Outcome, std::string>> refusals = {
      {android({"scan", "-o", "no/folder.json"}), "cannot write \"no/folder.json\""},
      {android({"scan", "--serial"}), "--serial needs a value"},
      {android({"scan"}, "absent"), "cannot read the executable"},
      {android({"scan"}, ""), "set ANDROID_NDK_HOME and VCPKG_ROOT"}};
  for (const auto& [outcome, message] : refusals) {
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_FALSE(fs::exists(phone_.path("home")));
}

TEST_F(Android, ASignalReachesTheProgramAndWhatItSavedComesBack) {
  const fs::path ready = phone_.path("ready");
  const std::string waits = program(R"(
    trap 'echo interrupted >"$3"; exit 130' INT
    trap 'echo terminated >"$3"; exit 143' TERM
    touch "$4"
    for tick in $(seq 600); do sleep 0.1; done)");
  for (const auto& [signal, saved] : {std::pair{SIGINT, "interrupted\n"}, {SIGTERM, "terminated\n"}}) {
    const pid_t process = start({"run", "-o", "out.json", ready}, waits);
    for (int tries = 0; tries < 3000 && !fs::remove(ready); ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    kill(process, signal);
    EXPECT_EQ(host_.finish(process).code, 128 + signal);
    EXPECT_EQ(host_.read("out.json"), saved);
  }
}

}  // namespace
}  // namespace vkbench::test
