#pragma once

#include <string>
#include <string_view>

#include "gate/verdict.h"
#include "report/document.h"

namespace vkbench::report {

/// "pass", "regression", "broken" or "undecided".
std::string to_string(gate::Decision decision);

/// The decision, then the cases, worst first.
Document describe(const gate::Verdict& verdict);

std::string to_junit(const gate::Verdict& verdict);

/// The format in which `text` is a verdict of ours: "table", "markdown", "json" or "junit". Otherwise empty.
std::string verdict_format_of(std::string_view text);

}  // namespace vkbench::report
