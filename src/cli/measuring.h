// What the benchmark subcommands and `run` share: from a list of jobs to files and an exit code.
#pragma once

#include <vector>

#include "cli/command.h"
#include "measure/job.h"
#include "measure/scenario.h"

namespace vkbench::cli {

std::vector<Option> with_measuring_options(const std::vector<Option>& own);

/// The jobs that pass --filter. Throws UsageError if none does.
std::vector<measure::Job> filtered(std::vector<measure::Job> jobs, const Settings& settings);

void print_ids(const std::vector<measure::Job>& jobs);

/// `scenario` is empty for a benchmark's own subcommand.
ExitCode measure_jobs(std::vector<measure::Job> jobs, const measure::Scenario& scenario,
                      const Settings& settings);

}  // namespace vkbench::cli
