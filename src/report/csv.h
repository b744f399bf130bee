#pragma once

#include <span>
#include <string>

#include "results/record.h"

namespace vkbench::report {

/// One header, then a line for each row of each record.
std::string to_csv(std::span<const results::Record> records);

}  // namespace vkbench::report
