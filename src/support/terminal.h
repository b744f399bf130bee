#pragma once

#include <iosfwd>
#include <string>

namespace vkbench {

/// Tells the user on standard error.
void note(const std::string& line);

bool is_terminal(const std::ostream& out);

/// A terminal, unless NO_COLOR is set or TERM says that it knows no escape codes.
bool takes_colour(const std::ostream& out);

}  // namespace vkbench
