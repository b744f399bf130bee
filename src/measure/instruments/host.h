// What the operating system says of the machine.
#pragma once

#include <cstdint>
#include <optional>

#include "results/record.h"

namespace vkbench::measure {

/// Holds nothing that names the user or the machine itself.
results::Host describe_host();

/// The RAM that can be taken without swapping.
std::uint64_t available_host_memory();

/// In degrees Celsius: the hottest GPU sensor, or failing that the hottest of all. Linux and Android only.
std::optional<double> temperature();

}  // namespace vkbench::measure
