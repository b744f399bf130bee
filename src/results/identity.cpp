#include "results/identity.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "support/text.h"

namespace vkbench::results {

std::string device_key(const std::optional<Device>& device) {
  if (!device) {
    return "cpu";
  }
  std::string name = lower_case(device->name);
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) == 0 && c != '.'; }, ' ');
  std::string key;
  for (const std::string& word : split(name, ' ')) {
    if (!word.empty() && word.find('.') == std::string::npos) {
      key += word + "-";
    }
  }
  return fmt::format("{}{:04x}-{:04x}", key, device->vendor_id, device->device_id);
}

}  // namespace vkbench::results
