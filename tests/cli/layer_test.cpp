// Proves that the test layer's checks can fail and that its faults strike, with a client that misbehaves.
#include <gmock/gmock.h>

#include <csignal>
#include <sstream>

#include "support/text.h"
#include "tests/layer/verdict.h"
#include "tests/support/drivers.h"

namespace vkbench::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kRight = "words 11 21 31 41";
constexpr const char* kClient = VKBENCH_BINARY_DIR "/tests/layer/vkbench_layer_client";

std::string kernel(const std::string& name) { return VKBENCH_BINARY_DIR "/tests/layer/" + name + ".spv"; }

Outcome client(const Environment& environment, const std::string& knobs = "",
               const std::string& name = "plain") {
  std::vector<std::string> command = knobs.empty() ? std::vector<std::string>() : split(knobs, ' ');
  command.insert(command.begin(), {kClient, kernel(name)});
  return Sandbox().run(command, environment);
}

/// The client on a simulated device, staging through the first memory type that the host can see.
Outcome client_on(const std::string& profile, const std::string& knobs, const Environment& host = lavapipe(),
                  const std::string& name = "plain") {
  const std::map<std::string, std::string> first_visible = {
      {"minimum", "1"}, {"adreno-610", "2"}, {"adreno-640", "1"}, {"adreno-750", "3"}};
  const std::string staging =
      "staging_type=" + (first_visible.contains(profile) ? first_visible.at(profile) : "0");
  return client(with_profile(host, profile), knobs.empty() ? staging : staging + " " + knobs, name);
}

void expect_violation(const Outcome& outcome, const std::string& text) {
  EXPECT_EQ(outcome.code, layer::kViolationExit) << text << '\n' << outcome.out;
  EXPECT_THAT(outcome.err, testing::AllOf(testing::StartsWith("profile violation: "), HasSubstr(text)));
}

void expect_right(const Outcome& outcome) {
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr(kRight));
}

struct Timing {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  double period = 0;
  double wall = 0;

  double share_of_wall(int bits) const {
    return static_cast<double>((end - start) & (UINT64_MAX >> (64 - bits))) * period / wall;
  }
};

/// The timing of enough work to outweigh the submission.
Timing timing(const Environment& environment, const std::string& knobs = "") {
  const Outcome outcome = client(environment, "timed=1 groups_y=200 groups_z=200" + knobs);
  Timing result;
  std::istringstream line(outcome.out.substr(outcome.out.rfind("timing ") + 7));
  line >> result.start >> result.end >> result.period >> result.wall;
  return result;
}

TEST(Layer, EveryProfileRunsAModestClientOnEveryDriverWithValidationSilent) {
  for (const Environment& driver : {lavapipe(), current_lavapipe(8), swiftshader()}) {
    const Environment host = with_strict_validation(driver);
    REQUIRE_INSTALLED(host);
    for (const std::string& profile : profile_names()) {
      SCOPED_TRACE(profile + " on " + host.at("VK_ICD_FILENAMES"));
      expect_right(client_on(profile, "", host));
    }
  }
}

TEST(Layer, StrictValidationStopsAWriteAfterAWrite) {
  const Environment host = with_strict_validation(lavapipe());
  REQUIRE_INSTALLED(host);
  for (const Outcome& outcome :
       {client(host, "racing_dispatches=2"), client_on("minimum", "racing_dispatches=2", host)}) {
    EXPECT_EQ(outcome.code, -SIGTRAP);
    EXPECT_THAT(outcome.out, HasSubstr("WRITE-AFTER-WRITE"));
  }
}

TEST(Layer, ReportsTheProfileWithinTheHostsLimits) {
  EXPECT_THAT(client(lavapipe()).out, HasSubstr("int64 1"));
  // The phone's range is 512 MiB.
  EXPECT_THAT(client_on("adreno-640", "").out,
              HasSubstr("name Adreno (TM) 640\nlanes 64\nrange 134217728\nint64 0"));
  const Environment phones = two_phones("mali-g72", "mali-g715");
  EXPECT_THAT(client(phones, "device=0").out, HasSubstr("Mali-G72"));
  EXPECT_THAT(client(phones, "device=1").out, HasSubstr("Mali-G715"));
}

TEST(Layer, AllowsEachLimitAndStopsJustPastIt) {
  struct Edge {
    const char* profile;
    const char* within;
    const char* beyond;
    const char* message;
  };
  const std::vector<Edge> edges = {
      {"minimum", "size_x=128", "size_x=129", "workgroup size in x is 129, above the limit of 128"},
      {"minimum", "size_x=1 size_y=128", "size_x=1 size_y=129", "workgroup size in y"},
      {"minimum", "size_x=1 size_z=64", "size_x=1 size_z=65", "workgroup size in z"},
      {"minimum", "size_y=2", "size_y=3", "invocation count is 192"},
      {"minimum", "rows=16", "size_x=1 rows=1025", "shared memory size is 16400"},
      {"minimum", "buffers=4", "buffers=5", "storage buffer count"},
      {"minimum", "push=128", "push=132", "push constant size"},
      {"minimum", "bytes=262144 groups_x=65535", "groups_x=65536", "group count in x"},
      {"minimum", "groups_x=1 groups_y=65535", "groups_y=65536", "group count in y"},
      {"minimum", "groups_x=1 groups_z=65535", "groups_z=65536", "group count in z"},
      {"minimum", "bytes=134217728", "bytes=134217732", "storage buffer range"},
      {"minimum", "bytes=134217984 offset=256", "bytes=1073741828", "allocation size"},
      {"minimum", "allocations=2048", "allocations=2049", "allocation count is 4097"},
      {"minimum", "offset=256", "offset=128", "storage buffer offset is 128, not a multiple of 256"},
      {"minimum", "flush_offset=256", "flush_offset=64", "offset of a mapped range"},
      {"minimum", "flush_size=512", "flush_size=16", "size of a mapped range"},
      {"minimum", "flush_size=1024", "flush_size=1280", "end of a mapped range"},
      {"minimum", "staging_type=2", "staging_type=0", "not host-visible"},
      {"minimum", "data_type=2", "data_type=3", "memory type is 3"},
      {"mali-g72", "data_type=1", "data_type=2", "its requirements leave out"},
      {"adreno-610", "queues=3 queue=2", "queues=4", "queue count"},
      {"adreno-610", "queues=2 queue=1", "queue=1", "was not created"},
      {"adreno-750", "family=1", "family=3", "queue family is 3"},
      {"adreno-750", "family=1", "family=2", "without compute"},
      {"adreno-750", "family=1", "family=1 pool_family=0", "go to family 1"},
      {"adreno-610", "size_control=1 lanes=32", "size_control=1 lanes=128", "subgroup size of 128"},
      {"adreno-610", "size_control=1 lanes=64", "lanes=64", "subgroupSizeControl, which is not enabled"},
      {"adreno-610", "size_control=1 full=1", "size_control=1 full=1 size_x=32", "with full subgroups"},
  };
  for (const Edge& edge : edges) {
    const Outcome within = client_on(edge.profile, edge.within);
    EXPECT_EQ(within.code, 0) << edge.within << '\n' << within.err;
    expect_violation(client_on(edge.profile, edge.beyond), edge.message);
  }
}

TEST(Layer, AllowsOnlyWhatTheProfileOffers) {
  struct Offer {
    const char* kernel;
    const char* knobs;
    const char* message;
  };
  const std::vector<Offer> offers = {
      {"plain", "timed=1", "timestamp is written on a queue family without them"},
      {"plain", "late_call=1", "vkResetQueryPool needs Vulkan 1.2"},
      {"plain", "size_control=1 extension=0", "is enabled, but was not offered"},
      {"int64", "int64=1", "shaderInt64 is enabled, but was not offered"},
      {"shuffle", "", "subgroup operations that the device lacks"},
      {"newer", "", "minor version of SPIR-V is 5"},
  };
  for (const Offer& offer : offers) {
    expect_right(client_on("mali-g715", offer.knobs, lavapipe(), offer.kernel));
    expect_violation(client_on("mali-g72", offer.knobs, lavapipe(), offer.kernel), offer.message);
  }
  expect_violation(client_on("mali-g715", "", lavapipe(), "int64"), "shaderInt64, which is not enabled");
  expect_violation(client_on("mali-g715", "", lavapipe(), "image"), "which no profile offers");
  // The loader compares extensions with the layer's list before the layer sees them.
  EXPECT_THAT(client_on("mali-g72", "extension=1").out, HasSubstr("device failed with -7"));
}

TEST(Layer, OnlyFlushAndInvalidateMoveNonCoherentMemory) {
  for (const char* fault : {"skip_flush", "skip_invalidate"}) {
    const Environment host = with_fault(lavapipe(), fault);
    EXPECT_THAT(client_on("minimum", "", host).out,
                testing::AllOf(HasSubstr("words"), Not(HasSubstr(kRight))));
    expect_right(client_on("minimum", "staging_type=2", host));
  }
  EXPECT_THAT(client_on("minimum", "flush_offset=256").out, HasSubstr("words 10 20 30 40"));
}

TEST(Layer, FaultsChangeWhatTheProgramSees) {
  const std::map<std::string, std::string> effects = {
      {"corrupt:byte=4,bit=3", "words 11 29 31 41"},
      {"corrupt:byte=-3", "words 11 21 31 297"},
      {"corrupt:min_size=17", kRight},
      {"drop_dispatch", "words 10 20 30 40"},
      {"drop_dispatch:min_groups=5", kRight},
      {"short_dispatch", "words 11 21 31 40"},
      {"slow:times=3", "words 13 23 33 43"},
      {"slow;short_dispatch", "words 12 22 32 40"},
      {"out_of_memory", "allocate failed with -2"},
      {"out_of_memory:min_size=2000", kRight},
      {"small_budget:mib=0.001", "allocate failed with -2"},
      {"fail_pipeline", "pipeline failed with -13"},
      {"lost_device", "submit failed with -4"},
      {"lost_in_wait", "wait failed with -4"},
      {"zero_subgroup_size", "lanes 0"},
  };
  for (const auto& [fault, effect] : effects) {
    const Environment host = with_fault(lavapipe(), fault);
    EXPECT_THAT(client(host).out, HasSubstr(effect)) << fault;
    EXPECT_THAT(client_on("minimum", "", host).out, HasSubstr(effect)) << fault;
  }
  EXPECT_EQ(client(with_fault(lavapipe(), "crash")).code, -SIGSEGV);
}

TEST(Layer, FaultsStrikeAtTheChosenCallsAndANewDeviceWorks) {
  const auto pattern = [](const std::string& when) {
    const Outcome outcome = client(with_fault(lavapipe(), "lost_device:" + when), "attempts=4");
    std::string results;
    for (const std::string& line : split(outcome.out, '\n')) {
      results += line == kRight ? "." : line.starts_with("submit failed") ? "X" : "";
    }
    return results;
  };
  EXPECT_EQ(pattern("at=2"), ".X..");
  EXPECT_EQ(pattern("from=3"), "..XX");
  EXPECT_EQ(pattern("from=2,to=3"), ".XX.");
}

TEST(Layer, AHungDeviceTimesOutWaitsAndNeverGoesIdle) {
  const Environment hung = with_fault(lavapipe(), "hang");
  EXPECT_THAT(client(hung, "wait_ms=50").out, HasSubstr("wait failed with 2"));
  EXPECT_EQ(Sandbox().run({"timeout", "2", kClient, kernel("plain"), "wait_idle=1", "wait_ms=1"}, hung).code,
            124);
}

// The bounds are wide, for a busy machine, yet far from what a missing or doubled scale gives.
TEST(Layer, TimestampsFollowTheProfilesPeriodAndTheFaults) {
  const auto plausible = testing::AllOf(testing::Gt(0.1), testing::Le(1.01));
  const Timing phone = timing(with_profile(lavapipe(), "adreno-640"), " staging_type=1");
  EXPECT_NEAR(phone.period, 52.08, 0.01);
  EXPECT_THAT(phone.share_of_wall(48), plausible);

  const Timing wrapped = timing(with_fault(lavapipe(), "wrap_timestamps"));
  EXPECT_LT(wrapped.end, wrapped.start);
  EXPECT_LT(wrapped.start, 1ULL << 36U);
  EXPECT_THAT(wrapped.share_of_wall(36), plausible);

  EXPECT_THAT(timing(with_fault(lavapipe(), "wrong_period:factor=50")).share_of_wall(64) / 50, plausible);
  EXPECT_THAT(timing(with_fault(lavapipe(), "wrong_period:factor=0.02")).share_of_wall(64) * 50, plausible);
  const Timing zero = timing(with_fault(lavapipe(), "zero_timestamps"));
  EXPECT_EQ(zero.start | zero.end, 0);
  EXPECT_GT(zero.wall, 0);
}

TEST(Layer, AMistypedFaultIsNotIgnored) {
  for (const char* fault : {"lost_devise", "crash:after=2", "crash:at=two", "small_budget:at=2"}) {
    EXPECT_EQ(client(with_fault(lavapipe(), fault)).code, layer::kMisuseExit) << fault;
  }
}

}  // namespace
}  // namespace vkbench::test
