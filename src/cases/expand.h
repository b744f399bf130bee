#pragma once

#include <vector>

#include "cases/jobs.h"
#include "support/settings.h"
#include "workload/benchmark.h"

namespace vkbench::cases {

/// Multiplies out the axes of one benchmark's settings. Throws UsageError for a bad value, and for an
/// option that none of the chosen variants would use.
std::vector<Job> expand(const Benchmark& benchmark, const Settings& settings);

/// The keys that `tune` can pin in the variants that `settings` choose.
std::vector<std::string> tunable_keys(const Benchmark& benchmark, const Settings& settings);

/// A name that was given to `tune`, spelled as in ids.
std::string tuning_key(const std::string& name);

}  // namespace vkbench::cases
