// One offline page with no script, in light and dark.
#pragma once

#include <string>

#include "results/comparison.h"
#include "results/record.h"

namespace vkbench::report {

std::string to_html(const results::Record& record);
std::string to_html(const results::Comparison& comparison);

}  // namespace vkbench::report
