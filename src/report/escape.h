// Keeps labels, device names and reasons as text in every format.
#pragma once

#include <string>
#include <string_view>

namespace vkbench::report {

/// Valid UTF-8 on one line: control characters become spaces, and stray bytes U+FFFD.
std::string printable(std::string_view text);

/// For content and quoted attributes, in HTML too.
std::string escape_xml(std::string_view text);

std::string escape_markdown(std::string_view text);

/// A CSV field that no spreadsheet takes for a formula.
std::string escape_csv(std::string_view text);

}  // namespace vkbench::report
