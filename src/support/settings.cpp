#include "support/settings.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/text.h"

namespace vkbench {

void Settings::add(const Option& option, const std::string& text) {
  if (option.kind != Option::Kind::kNamed) {
    values[option.name].push_back(text);
    return;
  }
  const bool has_value = text.contains('=');
  const std::string name(trim(text.substr(0, text.find('='))));
  if (name.empty() || (!has_value && option.value != Option::Value::kMacros)) {
    throw UsageError(fmt::format("{}: \"{}\" is not {}", option.name, text, option.value_name));
  }
  if (!named[option.name].try_emplace(name, 1, has_value ? text.substr(text.find('=') + 1) : "1").second) {
    throw UsageError(
        fmt::format("{0} {1} is given twice; to try several values, write {1}=A,B", option.name, name));
  }
}

}  // namespace vkbench
