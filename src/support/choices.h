// Words that users choose from a list.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "support/containers.h"

namespace vkbench {

/// The spelling of a flag or a scenario's key: "local-size" for "local_size".
std::string option_name(std::string parameter);

/// The place of `word` in `valid`, in any letter case and with - for _. Throws UsageError, which calls the
/// word a `kind`.
std::size_t choice_index(const std::string& kind, const std::string& word,
                         const std::vector<std::string>& valid);

/// The same, as `valid` spells it.
std::string parse_choice(const std::string& kind, const std::string& word,
                         const std::vector<std::string>& valid);

}  // namespace vkbench
