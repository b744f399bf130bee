#pragma once

#include <string>

#include "report/document.h"
#include "results/verdict.h"

namespace vkbench::report {

/// "pass", "regression", "broken" or "undecided".
std::string to_string(results::Decision decision);

/// The decision, then the cases, worst first.
Document describe(const results::Verdict& verdict);

std::string to_junit(const results::Verdict& verdict);

}  // namespace vkbench::report
