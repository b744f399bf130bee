#pragma once

#include <string>
#include <vector>

namespace vkbench::app {

/// Runs this executable again, with no shell, and waits. Gives its exit code, or 128 plus the signal
/// that ended it. An interrupt that we have noted ends it too.
int run_again(std::vector<std::string> arguments);

}  // namespace vkbench::app
