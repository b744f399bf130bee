// The options of a case, declared once for both the command line and scenario files.
#pragma once

#include <string>
#include <vector>

#include "benchmarks/benchmark.h"
#include "measure/job.h"
#include "support/settings.h"

namespace vkbench::measure {

/// Those that every benchmark takes.
std::vector<Option> common_options();

/// The common ones and the benchmark's own.
std::vector<Option> options_of(const benchmarks::Benchmark& benchmark);

/// The option that sets a parameter: "chunk-iters" for "chunk_iters".
std::string option_name(std::string parameter);

/// The one of `valid` that `word` spells in any case. Throws UsageError, with the nearest.
std::string parse_choice(const std::string& name, const std::string& word,
                         const std::vector<std::string>& valid);

/// The items of a list option, which may be repeated and may hold commas; all of `valid` if it is not given.
std::vector<std::string> parse_choices(const Settings& settings, const std::string& name,
                                       const std::vector<std::string>& valid);

Method parse_method(const Settings& settings);

}  // namespace vkbench::measure
