#include "gate/verdict.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "gate/noise.h"
#include "gate/remeasure.h"
#include "results/pattern.h"
#include "tests/support/records.h"

namespace vkbench::gate {

using namespace results;
namespace {

using test::record_of;
using test::scan_row;

Record usual() { return record_of({scan_row(1024, 1e-3), scan_row(2048, 2e-3)}); }
Decision decide(const Record& run, const GateRules& rules = {}) {
  return judge(run, {usual()}, rules).decision;
}

TEST(Pattern, MatchesWholeParts) {
  const std::string id = "scan/shared/u32/n=1024";
  for (const char* pattern : {"scan", "SCAN/*/u32", "u32/n=1024", "n=10??", "*"}) {
    EXPECT_TRUE(matches(pattern, id)) << pattern;
  }
  EXPECT_FALSE(matches("n=102", id));
  EXPECT_FALSE(selected({"scan", "!shared"}, id));
  EXPECT_TRUE(selected({"!f32"}, id));
  EXPECT_EQ(parse_threshold("n=1024=2%").pattern, "n=1024");
  EXPECT_ANY_THROW(parse_threshold("2,5"));
}

TEST(Noise, QuantilesAreNearTheTables) {
  EXPECT_NEAR(t_quantile(0.025, 5), 2.571, 0.05);
  EXPECT_NEAR(t_quantile(0.0005, 20), 3.850, 0.05);
}

TEST(Verdict, ThresholdsDecideAndPatternsBeatTheGeneralOne) {
  const Record slow = record_of({scan_row(1024, 1.04e-3), scan_row(2048, 2e-3)});
  EXPECT_EQ(decide(slow), Decision::kPass);
  EXPECT_EQ(decide(slow, {{{"*", 0.02}}}), Decision::kRegression);
  EXPECT_EQ(decide(slow, {{{"n=1024", 0.1}, {"*", 0.02}}}), Decision::kPass);
  EXPECT_EQ(decide(slow, {{{"*", 0.02}}, {"n=2048"}}), Decision::kPass);
}

TEST(Verdict, NothingPassesByAccident) {
  const auto after = [](void (*change)(Record&)) {
    Record run = usual();
    change(run);
    return decide(run);
  };
  EXPECT_EQ(after([](Record& r) { r.rows.pop_back(); }), Decision::kRegression);
  EXPECT_EQ(after([](Record& r) { r.run.complete = false; }), Decision::kUndecided);
  EXPECT_EQ(after([](Record& r) { r.rows[0].timer = "wall"; }), Decision::kUndecided);
  EXPECT_EQ(after([](Record& r) { r.rows[0].revision = 2; }), Decision::kUndecided);
  EXPECT_EQ(after([](Record& r) { r.rows[0].verified = false; }), Decision::kUndecided);
  EXPECT_EQ(after([](Record& r) { r.device->device_id = 9; }), Decision::kUndecided);
  EXPECT_EQ(after([](Record& r) { r.device->name = "Test GPU (LLVM 16.0.1)"; }), Decision::kPass);
  EXPECT_EQ(decide(usual(), {.filters = {"saxpy"}}), Decision::kUndecided);
  EXPECT_EQ(decide(usual(), {.expected_driver = "other"}), Decision::kUndecided);
}

TEST(Verdict, FailuresCountUnlessKnown) {
  Record run = usual();
  run.rows[0].seconds.reset();
  run.rows[0].status = Status::kUnsupported;
  EXPECT_EQ(decide(run), Decision::kRegression);
  run.rows[0].status = Status::kWrong;
  EXPECT_EQ(decide(run), Decision::kBroken);
  run.run.known_failures = {{"n=1024", "a driver bug"}};
  EXPECT_EQ(decide(run), Decision::kPass);
}

TEST(Verdict, CpuRowsAreGatedOnRequest) {
  const auto with_cpu = [](double time) {
    return record_of({scan_row(8, 1e-3), scan_row(8, time, "cpu-seq")});
  };
  EXPECT_EQ(judge(with_cpu(2), {with_cpu(1)}, {}).decision, Decision::kPass);
  EXPECT_EQ(judge(with_cpu(2), {with_cpu(1)}, {.gate_cpu = true}).decision, Decision::kRegression);
}

TEST(Verdict, TheHostReadingsOfOlderFilesExcuseNothing) {
  const auto on_host = [](double slowdown) {
    Row row = scan_row(1024, 1e-3 * slowdown);
    row.details["host_yardstick"] = 4e-4 * slowdown;
    return record_of({row});
  };
  EXPECT_EQ(judge(on_host(1.3), std::vector(4, on_host(1)), {}).decision, Decision::kRegression);
}

/// 24 cases from 4 µs to 50 ms, whose deviations between measurements run from `least` to `most`.
/// One measurement in thirty is disturbed throughout. A share of the variance lasts for a whole process.
struct Machine {
  static constexpr std::uint64_t kCases = 24;

  Row measure(std::uint64_t n) {
    const double deviation = least + (most - least) * static_cast<double>(n * 7 % kCases) / (kCases - 1);
    const double noise =
        std::exp(deviation * (std::sqrt(lasting) * luck.at(n - 1) + std::sqrt(1 - lasting) * normal()));
    const double disturbance = random() % 30 == 0 ? std::uniform_real_distribution(1.05, 1.5)(random) : 1;
    return scan_row(n, 4e-6 * std::pow(1.507, n - 1) * noise * disturbance * (n == slowed ? slowdown : 1));
  }

  double normal() { return std::normal_distribution()(random); }

  Record run() {
    std::generate(luck.begin(), luck.end(), [&] { return normal(); });
    Record record = record_of({});
    for (std::uint64_t n = 1; n <= kCases; ++n) {
      record.rows.push_back(measure(n));
    }
    return record;
  }

  /// How often each decision comes, with a fresh baseline each time.
  std::map<Decision, int> gate(int trials, double threshold) {
    std::map<Decision, int> counts;
    const GateRules rules{{{"*", threshold}}};
    for (int trial = 0; trial < trials; ++trial) {
      slowed = 0;
      std::vector<Record> baseline(runs);
      std::generate(baseline.begin(), baseline.end(), [&] { return run(); });
      slowed = 1 + trial % kCases;
      Record record = run();
      remeasure_suspects(record, baseline, rules, [&](const std::set<std::string>& ids) {
        std::vector<Record> fresh(1);
        for (const std::string& id : ids) {
          fresh[0].rows.push_back(measure(std::stoull(id.substr(id.find('=') + 1))));
        }
        return fresh;
      });
      ++counts[judge(record, baseline, rules).decision];
    }
    return counts;
  }

  double least;
  double most;
  double slowdown = 1;
  double lasting = 0;
  std::size_t runs = 15;  // in a baseline
  std::uint64_t slowed = 0;
  std::array<double, kCases> luck{};
  std::mt19937 random{1};
};

TEST(Simulation, QuietMachinePassesUnchangedCodeAndCatchesFourPercent) {
  EXPECT_GE((Machine{0.001, 0.006}.gate(300, 0.02)[Decision::kPass]), 297);
  EXPECT_GE((Machine{0.001, 0.006, 1.04}.gate(300, 0.02)[Decision::kRegression]), 285);
}

TEST(Simulation, FalseAlarmsStayWithinOnePercentHoweverNoisyTheMachine) {
  EXPECT_LE((Machine{0.001, 0.012}.gate(300, 0.02)[Decision::kRegression]), 3);
  EXPECT_LE((Machine{0.02, 0.1}.gate(300, 0.02)[Decision::kRegression]), 3);
}

TEST(Simulation, FalseAlarmsStayWithinOnePercentWhenMeasuringAgainRepeatsTheNoise) {
  for (const std::size_t runs : {3, 7, 15}) {
    for (const double lasting : {0.5, 1.0}) {
      Machine machine{.least = 0.02, .most = 0.1, .lasting = lasting, .runs = runs};
      EXPECT_LE(machine.gate(500, 0.02)[Decision::kRegression], 5) << runs << " runs, " << lasting;
    }
  }
}

TEST(Simulation, NoisyMachineServesAtAWideThreshold) {
  EXPECT_GE((Machine{0.02, 0.08}.gate(100, 0.25)[Decision::kPass]), 90);
  EXPECT_EQ((Machine{0.02, 0.08, 2}.gate(100, 0.25)[Decision::kRegression]), 100);
}

}  // namespace
}  // namespace vkbench::gate
