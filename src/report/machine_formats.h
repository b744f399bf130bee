// JSON for other programs. The formats of other tools hold only the rows that have a rate, unless said.
#pragma once

#include <string>

#include "gate/verdict.h"
#include "results/comparison.h"
#include "results/record.h"

namespace vkbench::report {

std::string to_json(const gate::Verdict& verdict);
std::string to_json(const results::Comparison& comparison);

/// As --benchmark_format=json. A row with no rate is an entry with `error_occurred`.
std::string to_google_benchmark(const results::Record& record);

/// For github-action-benchmark's `customBiggerIsBetter`.
std::string to_github_action(const results::Record& record);

/// Bencher Metric Format.
std::string to_bencher(const results::Record& record);

}  // namespace vkbench::report
