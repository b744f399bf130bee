#include "support/choices.h"

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace vkbench {

std::string option_name(std::string parameter) {
  std::ranges::replace(parameter, '_', '-');
  return parameter;
}

std::size_t choice_index(const std::string& kind, const std::string& word,
                         const std::vector<std::string>& valid) {
  const auto found = std::ranges::find(valid, option_name(lower_case(trim(word))), option_name);
  if (found == valid.end()) {
    throw UsageError("unknown " + kind + " \"" + word + "\"; " + suggest(word, valid));
  }
  return found - valid.begin();
}

std::string parse_choice(const std::string& kind, const std::string& word,
                         const std::vector<std::string>& valid) {
  return valid[choice_index(kind, word, valid)];
}

}  // namespace vkbench
