#pragma once

#include "report/document.h"
#include "results/comparison.h"

namespace vkbench::report {

/// The runs, each device at its largest sizes, then every case.
Document describe(const results::Comparison& comparison);

/// What a table's heading calls the run at this index: "R1".
std::string run_tag(std::size_t run);

Table device_table(const std::vector<results::Curves>& runs);

}  // namespace vkbench::report
