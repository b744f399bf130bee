#pragma once

#include <vector>

#include "benchmarks/benchmark.h"
#include "measure/jobs.h"
#include "support/settings.h"

namespace vkbench::measure {

/// Multiplies out the axes of one benchmark's settings. Throws UsageError for a bad value, and for an
/// option that none of the chosen variants would use.
Jobs expand(const benchmarks::Benchmark& benchmark, const Settings& settings);

/// The keys that `tune` can pin in the variants that `settings` choose.
std::vector<std::string> tunable_keys(const benchmarks::Benchmark& benchmark, const Settings& settings);

/// The key of a KEY=VALUES setting of `tune`, spelled as in ids.
std::string tuning_key(const std::string& setting);

}  // namespace vkbench::measure
