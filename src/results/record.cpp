#include "results/record.h"

#include <fmt/format.h>

#include <algorithm>

#include "results/statistics.h"

namespace vkbench::results {

std::string to_string(const Value& value) {
  return std::visit([](const auto& held) { return fmt::to_string(held); }, value);
}

std::optional<double> Row::sustained_rate() const {
  std::vector<double> rates;
  for (std::size_t i = sustained.size() * 3 / 4; i < sustained.size(); ++i) {
    rates.push_back(sustained[i].rate);
  }
  return rates.empty() ? std::nullopt : std::optional(median(rates));
}

std::optional<double> Row::positive(const std::string& key) const {
  const auto found = details.find(key);
  const double* value = found != details.end() ? std::get_if<double>(&found->second) : nullptr;
  return value != nullptr && *value > 0 ? std::optional(*value) : std::nullopt;
}

std::string Record::title() const {
  if (!run.label.empty()) {
    return run.label;
  }
  return device ? device->name : host.cpu;
}

std::vector<std::string> assignments(const Fields& fields) {
  std::vector<std::string> pieces;
  for (const auto& [key, value] : fields) {
    pieces.push_back(key + "=" + to_string(value));
  }
  return pieces;
}

}  // namespace vkbench::results
