// One dispatch of a user's program: its shader, its constants and its grid.
#pragma once

#include <set>
#include <string>

#include "suites/user/program.h"

namespace vkbench::user {

/// The names that were given for all steps, which at least one of them has to know.
struct NamesInUse {
  std::set<std::string> constants;
  std::set<std::string> buffers;
};

/// All but its buffers. `point` has the step's own options over those of the whole program. Throws
/// UsageError.
Program::Step make_step(const Settings& settings, const Point& point, Variables variables, Shaders& shaders,
                        NamesInUse& names);

}  // namespace vkbench::user
