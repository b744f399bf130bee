// Made-up results, for the tests of everything that reads them.
#pragma once

#include <string>
#include <vector>

#include "results/record.h"

namespace vkbench::test {

/// A GPU-timed u32 scan of `n` values that took `seconds`, give or take 0.1%.
results::Row scan_row(std::uint64_t n, double seconds, const std::string& variant = "shared");

/// A complete run on a discrete GPU.
results::Record record_of(std::vector<results::Row> rows);

}  // namespace vkbench::test
