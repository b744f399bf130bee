// The options of a case, declared once for both the command line and scenario files.
#pragma once

#include <string>
#include <vector>

#include "cases/job.h"
#include "support/choices.h"
#include "support/settings.h"
#include "workload/benchmark.h"

namespace vkbench::cases {

/// Those that every benchmark takes.
std::vector<Option> common_options();

/// The common ones and the benchmark's own.
std::vector<Option> options_of(const Benchmark& benchmark);

/// The items of a list option, which may be repeated and may hold commas; all of `valid` if it is not given.
std::vector<std::string> parse_choices(const Settings& settings, const std::string& name,
                                       const std::vector<std::string>& valid);

Method parse_method(const Settings& settings);

}  // namespace vkbench::cases
