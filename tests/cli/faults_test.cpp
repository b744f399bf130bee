// Whatever goes wrong, the finished cases are kept and no failure is reported as a rate.
#include <chrono>
#include <csignal>
#include <thread>

#include "results/json.h"
#include "support/files.h"
#include "support/text.h"
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using results::Status;
using testing::HasSubstr;

class Faults : public Measuring {
 protected:
  Measured with(const std::string& fault, const std::string& line) const {
    return once(line, with_fault(lavapipe(), fault));
  }

  static std::ptrdiff_t count(const Measured& run, Status status) {
    return std::count_if(run.record.rows.begin(), run.record.rows.end(),
                         [&](const auto& row) { return row.status == status; });
  }
};

/// Forty cases, and so three windows, that take nine submissions or more each.
const std::string kSweep = "saxpy --variant latency --tune local_size=64 --tune vectors=1 -n 1..40:+1";
const std::string kTimed = "saxpy --variant bandwidth -n 4096,8192";

TEST_F(Faults, AFailedAllocationFailsOnlyItsRow) {
  const Measured run = with("out_of_memory:min_size=20000000", "saxpy --variant latency -n 8,6e6,16");
  EXPECT_EQ(run.code, 3);
  EXPECT_EQ(run.row(1).reason, "vkAllocateMemory returned VK_ERROR_OUT_OF_DEVICE_MEMORY");
  EXPECT_TRUE(run.row(0).verified && run.row(2).verified && run.record.run.complete);
}

TEST_F(Faults, AFailedPipelineFailsOnlyItsRow) {
  const Measured run =
      with("fail_pipeline:at=2", "saxpy --variant latency -n 8 --tune local_size=8,16,32 --tune vectors=1");
  EXPECT_EQ(run.code, 3);
  EXPECT_THAT(run.row(1).reason, HasSubstr("vkCreateComputePipelines for saxpy"));
  EXPECT_TRUE(run.row(0).verified && run.row(2).verified);
}

TEST_F(Faults, MemoryIsCheckedAgainstTheBudget) {
  const Measured run = with("small_budget:mib=100", "saxpy --variant latency -n 8,2^23");
  EXPECT_EQ(run.code, 0);
  EXPECT_THAT(run.row(1).reason, HasSubstr("of device memory"));
}

TEST_F(Faults, ALostDeviceIsOpenedAgain) {
  for (const std::string fault :
       {"lost_device:at=1", "lost_device:at=40", "lost_device:at=70", "lost_in_wait:at=120"}) {
    const Measured run = with(fault, kSweep);
    EXPECT_EQ(run.code, 3) << fault;
    EXPECT_TRUE(run.record.run.complete);
    EXPECT_EQ(count(run, Status::kFailed), 1) << fault;
    EXPECT_EQ(count(run, Status::kOk), 39) << fault;
  }
}

TEST_F(Faults, ALossAmongSeveralQueuesEndsTheirThreads) {
  const Environment phone = with_fault(with_profile(lavapipe(), "adreno-750"), "lost_device:at=30");
  const Measured run = once("saxpy --variant throughput --queues 3 -n 100,200", phone);
  EXPECT_THAT(run.row(0).reason, HasSubstr("VK_ERROR_DEVICE_LOST"));
  EXPECT_TRUE(run.row(1).verified);
}

TEST_F(Faults, AfterAHangItSavesAndExits) {
  const Measured run = with("hang:from=200", kSweep + " --timeout 1");
  EXPECT_EQ(run.code, 3);
  EXPECT_FALSE(run.record.run.complete);
  EXPECT_GE(count(run, Status::kOk), 16);
  EXPECT_EQ(count(run, Status::kFailed), 1);
  EXPECT_THAT(run.out, HasSubstr("did not finish within 1 s"));
}

TEST_F(Faults, AfterACrashTheFileHoldsTheFinishedWindows) {
  for (const auto& [fault, rows] : {std::pair{"crash:at=1", 0U}, {"crash:at=200", 16U}}) {
    const Measured run = with(fault, kSweep);
    EXPECT_EQ(run.code, -SIGSEGV);
    EXPECT_FALSE(run.record.run.complete);
    EXPECT_TRUE(run.record.device);
    EXPECT_EQ(run.record.rows.size(), rows);
  }
}

TEST_F(Faults, ASignalKeepsTheFinishedCases) {
  for (const auto& [signal, code] : {std::pair{SIGINT, 130}, {SIGTERM, 143}}) {
    const std::filesystem::path file = sandbox.path(std::to_string(signal) + ".json");
    const std::string line =
        std::string(VKBENCH_EXECUTABLE) + " " + kSweep + " --runs 1 --cooldown 500 -o " + file.string();
    const pid_t process = sandbox.start(split(line, ' '), lavapipe());
    while (!std::filesystem::exists(file) || results::read_record(file).rows.empty()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    kill(process, signal);
    const Outcome outcome = sandbox.finish(process);
    EXPECT_EQ(outcome.code, code);
    EXPECT_THAT(outcome.err, HasSubstr("kept 16 finished cases"));
    EXPECT_FALSE(results::read_record(file).run.complete);
    EXPECT_EQ(results::read_record(file).rows.size(), 16);
  }
}

TEST_F(Faults, AFullDiskLeavesTheEarlierFile) {
  sandbox.write("earlier.json", "earlier");
  // A limit on file size fails a write as a full disk does. The pipe keeps the messages out of its reach.
  const std::string script = R"(set -o pipefail; (trap '' XFSZ; ulimit -f 0; exec "$0" "$@") 2>&1 | cat)";
  const Outcome outcome = sandbox.run({"bash", "-c", script, VKBENCH_EXECUTABLE, "scan", "--variant",
                                       "cpu-seq", "-n", "8", "-o", "earlier.json"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("cannot write \"earlier.json\""), HasSubstr("cpu-seq")));
  EXPECT_EQ(sandbox.read("earlier.json"), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(sandbox.path("")), {}), 1);
}

TEST_F(Faults, ALongSweepKeepsEveryRowWithOrWithoutRoomOnTheDisk) {
  for (const std::string limit : {"0", "300", "unlimited"}) {
    const std::string script =
        "set -o pipefail; (trap '' XFSZ; ulimit -f " + limit + R"(; exec "$0" "$@") | cat)";
    const Outcome outcome =
        sandbox.run({"bash", "-c", script, VKBENCH_EXECUTABLE, "scan", "--variant", "cpu-seq", "--type",
                     "u32", "-n", "1..800:+1", "--runs", "100", "--warmup", "0", "--format", "json"});
    const results::Record record = results::parse_record(outcome.out, "standard output");
    ASSERT_EQ(record.rows.size(), 800) << limit;
    for (std::size_t i = 0; i < record.rows.size(); ++i) {
      EXPECT_EQ(record.rows[i].n, 1 + i);
    }
  }
}

TEST_F(Faults, NothingIsAllocatedPastAHeapOrTheLimitOnAllocations) {
  const auto reason = [&](const std::map<std::string, std::string>& changes, const std::string& line) {
    std::string profile = read_file(VKBENCH_SOURCE_DIR "/tests/profiles/minimum.json", 1U << 20U);
    for (const auto& [from, to] : changes) {
      profile.replace(profile.find(from), from.size(), to);
    }
    sandbox.write("small.json", profile);
    return once(line, with_profile(lavapipe(), sandbox.path("small"))).row().reason;
  };
  EXPECT_THAT(reason({{"Count\": 4096", "Count\": 2"}}, kTimed), HasSubstr("maxMemoryAllocationCount of 2"));
  EXPECT_THAT(reason({{"[1073741824]", "[1073741824, 1048576]"},
                      {R"(0, "flags": ["visible", "coherent"])", R"(1, "flags": ["visible", "coherent"])"}},
                     "saxpy --variant bandwidth --memory host -n 2^20"),
              HasSubstr("heap size of 1048576"));
}

TEST_F(Faults, UnsoundTimestampsGiveWayToTheWallClock) {
  for (const std::string fault :
       {"zero_timestamps", "zero_timestamps:from=60", "wrong_period:factor=52", "wrong_period:factor=0.5"}) {
    SCOPED_TRACE(fault);
    const Measured run = measure(kTimed + " --runs 100", with_fault(lavapipe(), fault));
    expect_verified(run, 2);
    for (const results::Row& row : run.record.rows) {
      EXPECT_EQ(row.timer, "wall");
      EXPECT_THAT(row.fallbacks, testing::ElementsAre(HasSubstr("timestamps gave")));
    }
  }
}

TEST_F(Faults, TimestampsThatWereAskedForAreNotReplaced) {
  const Measured run = once(kTimed + " --timer gpu", with_profile(lavapipe(), "mali-g76"));
  EXPECT_EQ(run.code, 4);
  EXPECT_THAT(run.row().reason, HasSubstr("timestampValidBits is 0"));
}

TEST_F(Faults, TimestampsThatWrapOrTickSlowlyAreSound) {
  const Environment phone = with_fault(with_profile(lavapipe(), "adreno-610"), "wrap_timestamps");
  const Measured run = measure(kTimed + " --runs 100", phone);
  expect_verified(run, 2);
  EXPECT_EQ(run.row().timer, "gpu");
  EXPECT_NEAR(run.row().timer_step, 52.083e-9, 1e-11);
}

TEST_F(Faults, NonCoherentMemoryNeedsBothCalls) {
  const Environment phone = with_profile(lavapipe(), "minimum");
  expect_verified(once(kTimed, phone), 2);
  for (const std::string fault : {"skip_flush", "skip_invalidate"}) {
    EXPECT_EQ(once(kTimed, with_fault(phone, fault)).row().status, Status::kWrong) << fault;
  }
}

}  // namespace
}  // namespace vkbench::test
