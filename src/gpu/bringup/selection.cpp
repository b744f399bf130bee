#include "gpu/bringup/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "support/error.h"
#include "support/text.h"

namespace vkbench::gpu {
namespace {

std::optional<std::uint32_t> whole_number(std::string_view text, int base) {
  if (base == 16 && text.starts_with("0x")) {
    text.remove_prefix(2);
  }
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// nvidia-smi puts "GPU-" before a UUID, and other tools leave out the dashes.
std::string bare_uuid(std::string text) {
  std::erase(text, '-');
  return text.starts_with("gpu") ? text.substr(3) : text;
}

bool matches(const Adapter& adapter, std::size_t index, const std::string& wanted) {
  // Longer numbers are model names, as in "4090" or "750". A short one must not match "LLVM 15" by chance.
  if (const auto number = whole_number(wanted, 10); number && wanted.size() <= 2) {
    return *number == index;
  }
  const std::vector<std::string> ids = split(wanted, ':');
  return lower_case(adapter.name()).contains(wanted) || bare_uuid(wanted) == bare_uuid(adapter.uuid()) ||
         (ids.size() == 2 && whole_number(ids[0], 16) == adapter.properties.vendorID &&
          whole_number(ids[1], 16) == adapter.properties.deviceID);
}

std::ptrdiff_t rank(const Adapter& adapter) {
  const std::vector<std::string> order{"discrete", "integrated", "virtual", "other", "software"};
  return std::ranges::find(order, adapter.type()) - order.begin();
}

}  // namespace

Selection select_adapter(const std::vector<Adapter>& adapters, const std::string& wanted) {
  Selection selection{.passed_over = std::vector<std::string>(adapters.size())};
  for (std::size_t i = 0; i < adapters.size(); ++i) {
    if (const auto obstacle = adapters[i].obstacle()) {
      selection.passed_over[i] = *obstacle;
    } else if (!matches(adapters[i], i, lower_case(trim(wanted)))) {
      selection.passed_over[i] = fmt::format("it does not match \"{}\"", wanted);
    } else if (!selection.chosen || rank(adapters[i]) < rank(adapters[*selection.chosen])) {
      selection.chosen = i;
    }
  }
  for (std::size_t i = 0; i < adapters.size(); ++i) {
    if (selection.passed_over[i].empty() && selection.chosen != i) {
      const Adapter& chosen = adapters[*selection.chosen];
      selection.passed_over[i] = rank(chosen) < rank(adapters[i])
                                     ? fmt::format("device {} is {}", *selection.chosen, chosen.type())
                                     : fmt::format("device {} comes first", *selection.chosen);
    }
  }
  return selection;
}

Adapter choose_adapter(const std::vector<Adapter>& adapters, const std::string& wanted) {
  if (const auto chosen = select_adapter(adapters, wanted).chosen) {
    return adapters[*chosen];
  }
  std::vector<std::string> found;
  for (const Adapter& adapter : adapters) {
    const auto obstacle = adapter.obstacle();
    found.push_back(
        fmt::format("{}: {}{}", found.size(), adapter.name(), obstacle ? ", but " + *obstacle : ""));
  }
  throw NoDevice(fmt::format("{}; found {}",
                             wanted.empty() ? "no device is usable" : "no device matches \"" + wanted + '"',
                             join(found, "; ")));
}

}  // namespace vkbench::gpu
