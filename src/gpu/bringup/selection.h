#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "gpu/bringup/adapter.h"

namespace vkbench::gpu {

struct Selection {
  std::optional<std::size_t> chosen;
  std::vector<std::string> passed_over;  // for each adapter why it was not chosen; empty for the one that was
};

/// Among the usable adapters that `wanted` names, takes discrete before integrated before any other.
/// `wanted` is an index, part of a name in any case, a UUID, vendor:device in hex, or empty for all.
Selection select_adapter(const std::vector<Adapter>& adapters, const std::string& wanted);

/// The chosen adapter. Throws NoDevice, which lists what was found.
Adapter choose_adapter(const std::vector<Adapter>& adapters, const std::string& wanted);

}  // namespace vkbench::gpu
