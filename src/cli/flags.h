// The flags that several commands share. Each group is declared by one function and read by another, which
// throws UsageError.
#pragma once

#include <vector>

#include "app/gating.h"
#include "support/settings.h"

namespace vkbench::cli {

Option filter_option();

/// -o and --format, for a command that writes these formats. The first is the default.
std::vector<Option> output_options(const std::vector<app::Format>& formats);
app::OutputOptions parse_output(const Settings& settings);

/// --device and --driver.
std::vector<Option> selection_options();
gpu::InstanceOptions parse_instance_options(const Settings& settings);

/// --filter, --dry-run, --tunings and --label.
std::vector<Option> run_options();

/// The flags that matter once work runs on the device.
std::vector<Option> device_options();

/// Both of those. A run that `is_gated` keeps no pipeline cache.
app::RunOptions parse_run_options(const Settings& settings, bool is_gated);

/// Applies --filter to a side that has its jobs, and gives it the rest.
app::Side completed(app::Side side, const Settings& settings);

std::vector<Option> gate_options();
app::GateOptions parse_gate_options(const Settings& settings);

/// A Command::prepare for the commands that measure: see app::retract_verdicts().
void retract_verdict_flags(const Settings& settings);

/// For options that would have no effect.
void refuse_any(const Settings& settings, const std::vector<Option>& options, const std::string& reason);

}  // namespace vkbench::cli
