#include "gate/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gate/noise.h"
#include "results/identity.h"
#include "results/pattern.h"
#include "results/statistics.h"
#include "support/text.h"

namespace vkbench::gate {
namespace {

constexpr double kFalseAlarms = 0.005;  // per run of the gate, shared among its cases
constexpr double kLeastFreedom = 4.5;
constexpr double kMostFreedom = 20;
constexpr double kFreedomPerRun =
    1.35;  // cases differ in noise, so the peers add little to a case's own runs
constexpr double kImplausibleSpeedup = 1.5;

// The noise between runs that is assumed when a single baseline run cannot show it.
constexpr double kAssumedGpuNoise = 0.005;
constexpr double kAssumedHostNoise = 0.03;

using RowPointers = std::vector<const Row*>;

std::string tuning_text(const results::Tuning& tuning) {
  std::vector<std::string> pieces;
  for (const auto& [key, value] : tuning) {
    pieces.push_back(fmt::format("{}={}", key, value));
  }
  return join(pieces, " ");
}

/// Why two measurements of one case cannot be compared; empty if they can.
std::string obstacle(const Row& before, const Row& now) {
  if (before.revision != now.revision || lower_case(before.metric.unit) != lower_case(now.metric.unit)) {
    return fmt::format("the workload changed from revision {} ({}) to {} ({}); update the baseline",
                       before.revision, before.metric.unit, now.revision, now.metric.unit);
  }
  // Calibration changes the work by way of the tuning. Otherwise the two rates count different things.
  if (before.work != now.work && before.tuning == now.tuning) {
    return fmt::format("the work count changed from {} to {}, and the time by {:+.1f}%; update the baseline",
                       before.work, now.work,
                       100 * (now.seconds.value().median / before.seconds.value().median - 1));
  }
  if (before.timer != now.timer) {
    return fmt::format("the timer changed from {} to {}", before.timer, now.timer);
  }
  return before.verified && !now.verified ? "the output was not verified" : "";
}

class Judge {
 public:
  Judge(const Record& run, const std::vector<Record>& baseline, const GateRules& rules)
      : run_(run), rules_(rules), thresholds_(run.run.thresholds) {
    thresholds_.insert(thresholds_.end(), rules.thresholds.begin(), rules.thresholds.end());
    std::ranges::stable_partition(thresholds_, [](const results::Threshold& t) { return t.pattern == "*"; });
    for (const Record& record : baseline) {
      for (const Row& row : record.rows) {
        if (row.seconds) {
          earlier_[lower_case(row.id)].push_back(&row);
        }
      }
    }
    for (const auto& [id, rows] : earlier_) {
      tested_ += results::selected(rules.filters, id) && is_gated(*rows.front()) ? 1 : 0;
      if (const Reference reference = pool(rows); reference.runs > 1) {
        peers_[kind(*rows.front())].deviations.push_back(reference.deviation);
      }
    }
    for (auto& [name, peers] : peers_) {
      peers.typical = results::median(peers.deviations);
    }
  }

  std::vector<CaseVerdict> cases() const {
    std::vector<CaseVerdict> found;
    std::map<std::string, RowPointers> unseen = earlier_;
    for (const Row& row : run_.rows) {
      const auto entry = unseen.extract(lower_case(row.id));
      if (results::selected(rules_.filters, row.id)) {
        found.push_back(assess(row, entry ? entry.mapped() : RowPointers{}));
      }
    }
    for (const auto& [id, rows] : unseen) {
      if (results::selected(rules_.filters, id)) {
        found.push_back(start(*rows.front(), rows));
        found.back().finding = Finding::kMissing;
      }
    }
    return found;
  }

 private:
  /// The baseline's cases that were timed in one way. A few runs can agree by luck, so no case is taken
  /// to be quieter than is typical of its peers.
  struct Peers {
    std::vector<double> deviations;
    double typical = 0;
  };

  static std::string kind(const Row& row) { return row.on_cpu() ? "cpu" : row.timer; }
  bool is_gated(const Row& row) const { return rules_.gate_cpu || !row.on_cpu(); }

  CaseVerdict start(const Row& row, const RowPointers& before) const {
    CaseVerdict verdict{.id = row.id, .gated = is_gated(row), .unit = row.metric.unit};
    for (const results::Threshold& threshold : thresholds_) {
      verdict.threshold =
          results::matches(threshold.pattern, row.id) ? threshold.fraction : verdict.threshold;
    }
    if (!before.empty()) {
      verdict.baseline_rate = std::exp(-pool(before).log_cost);
      verdict.unit = before.front()->metric.unit;
    }
    return verdict;
  }

  CaseVerdict assess(const Row& row, RowPointers before) const {
    CaseVerdict verdict = start(row, before);
    const auto known = results::known_failure(run_.run, row.id);
    if (!row.seconds) {
      const Finding unsupported = before.empty() ? Finding::kNew : Finding::kMissing;
      verdict.finding = row.status == results::Status::kUnsupported ? unsupported : Finding::kBroken;
      verdict.gated = !known && (verdict.gated || verdict.finding == Finding::kBroken);
      verdict.notes.push_back(to_string(row.status) + ": " + row.reason);
      if (known) {
        verdict.notes.push_back("known failure: " + *known);
      }
      return verdict;
    }
    verdict.rate = row.rate();
    verdict.unverified = !row.verified;
    if (known) {
      verdict.notes.emplace_back("listed as a known failure, but it works");
    }
    if (before.empty()) {
      verdict.finding = Finding::kNew;
      return verdict;
    }
    const std::string first_obstacle = obstacle(*before.front(), row);
    std::erase_if(before, [&](const Row* other) { return !obstacle(*other, row).empty(); });
    if (before.empty()) {
      verdict.finding = Finding::kInconclusive;
      verdict.notes.push_back(first_obstacle);
      return verdict;
    }
    const Reference reference = pool(before);
    verdict.baseline_rate = std::exp(-reference.log_cost);
    weigh(row, reference, verdict);
    if (const Row& old = *before.front(); old.tuning != row.tuning) {
      verdict.notes.push_back("tuning was " + tuning_text(old.tuning) + ", is " + tuning_text(row.tuning));
    }
    if (before.front()->shader_hash != row.shader_hash) {
      verdict.notes.emplace_back("the shader changed");
    }
    return verdict;
  }

  void weigh(const Row& row, const Reference& reference, CaseVerdict& verdict) const {
    const auto runs = static_cast<double>(reference.runs);
    const bool steady = row.timer == "gpu" && run_.device && run_.device->type != "software";
    double noise = std::max({reference.deviation, reference.error_within,
                             (steady ? kAssumedGpuNoise : kAssumedHostNoise) / std::sqrt(runs)});
    double freedom = kMostFreedom;
    if (const auto peers = peers_.find(kind(row)); peers != peers_.end()) {
      noise = std::max(noise, peers->second.typical);
      freedom = std::clamp(kFreedomPerRun * runs, kLeastFreedom, kMostFreedom);
    }
    const double change = log_cost(row) - reference.log_cost;
    const double error = std::hypot(error_of_run(row, noise), noise / std::sqrt(runs));
    const double reach = t_quantile(0.025, freedom) * error;
    verdict.change = {.estimate = std::expm1(change),
                      .interval = {.low = std::expm1(change - reach), .high = std::expm1(change + reach)},
                      .noise = noise};

    const double limit = std::log1p(verdict.threshold);
    const double beyond_chance = t_quantile(kFalseAlarms / std::max(tested_, 1), freedom) * error;
    if (std::abs(change) > std::max(limit, beyond_chance)) {
      verdict.finding = change > 0 ? Finding::kSlower : Finding::kFaster;
    } else if (change > limit || change + t_quantile(0.05, freedom) * error > 2 * limit) {
      verdict.finding = Finding::kInconclusive;
      verdict.notes.emplace_back("too noisy");
    }
    if (verdict.finding == Finding::kFaster && -change > std::log(kImplausibleSpeedup)) {
      verdict.notes.emplace_back("implausibly large gain: make sure that the work is still done");
    }
  }

  const Record& run_;
  const GateRules& rules_;
  std::vector<results::Threshold> thresholds_;  // the last that matches applies
  std::map<std::string, RowPointers> earlier_;  // the baseline's measurements, by id in lower case
  std::map<std::string, Peers> peers_;
  int tested_ = 0;
};

std::string device_name(const Record& record) {
  return record.device ? record.device->name + " (" + results::device_key(record.device) + ")"
                       : "the CPU alone";
}

std::string driver_name(const Record& record) { return record.device ? record.device->driver : "none"; }

std::vector<std::string> other_changes(const Record& run, const std::vector<Record>& baseline) {
  std::set<std::string> changes;
  const auto note = [&](const char* what, const std::string& before, const std::string& now) {
    if (before != now && !before.empty()) {
      changes.insert(fmt::format("The {} changed from {} to {}.", what, before, now));
    }
  };
  for (const Record& old : baseline) {
    note("driver", driver_name(old), driver_name(run));
    note("vkbench version", old.tool.version, run.tool.version);
    note("vkbench commit", old.tool.commit, run.tool.commit);
    note("shader compiler", old.tool.glslang, run.tool.glslang);
    note("C++ compiler", old.tool.compiler, run.tool.compiler);
    note("host's CPU", old.host.cpu, run.host.cpu);
  }
  return {changes.begin(), changes.end()};
}

/// The most that any case has. After a partial update, different cases are in different files.
std::size_t count_runs(const std::vector<Record>& baseline) {
  std::map<std::string, std::size_t> counts;
  std::size_t most = 0;
  for (const Record& record : baseline) {
    for (const Row& row : record.rows) {
      most = std::max(most, ++counts[lower_case(row.id)]);
    }
  }
  return most;
}

Decision decide(const Verdict& verdict) {
  Finding worst = verdict.problems.empty() ? Finding::kSame : Finding::kInconclusive;
  for (const CaseVerdict& each : verdict.cases) {
    worst = each.blocks() ? std::min(worst, each.finding) : worst;
  }
  switch (worst) {
    case Finding::kBroken:
      return Decision::kBroken;
    case Finding::kSlower:
    case Finding::kMissing:
      return Decision::kRegression;
    case Finding::kInconclusive:
      return Decision::kUndecided;
    default:
      return Decision::kPass;
  }
}

}  // namespace

Verdict judge(const Record& run, const std::vector<Record>& baseline, const GateRules& rules) {
  Verdict verdict{
      .title = run.title(), .decision = Decision::kUndecided, .baseline_runs = count_runs(baseline)};
  const auto foreign = std::ranges::find_if(baseline, [&](const Record& old) {
    return !rules.any_device && results::device_key(old.device) != results::device_key(run.device);
  });
  if (baseline.empty() || foreign != baseline.end()) {
    verdict.problems.push_back(
        baseline.empty()
            ? "There is no baseline for " + device_name(run) + "; make one with vkbench baseline create."
            : "The baseline is from " + device_name(*foreign) + " and this run from " + device_name(run) +
                  "; vkbench compare sets different devices side by side.");
    return verdict;
  }
  verdict.cases = Judge(run, baseline, rules).cases();
  verdict.changes = other_changes(run, baseline);
  if (!run.run.complete) {
    verdict.problems.emplace_back("The run is incomplete.");
  }
  if (std::ranges::any_of(baseline, [](const Record& old) { return !old.run.complete; })) {
    verdict.problems.emplace_back("A run of the baseline is incomplete; replace it.");
  }
  if (std::ranges::none_of(verdict.cases, [](const CaseVerdict& each) {
        return each.gated && each.rate && each.baseline_rate;
      })) {
    verdict.problems.emplace_back("The run and the baseline have no gated case in common.");
  }
  if (!lower_case(driver_name(run)).contains(lower_case(rules.expected_driver))) {
    verdict.problems.push_back(fmt::format(R"(The driver is "{}", and "{}" was expected.)", driver_name(run),
                                           rules.expected_driver));
  }
  verdict.decision = decide(verdict);
  return verdict;
}

}  // namespace vkbench::gate
