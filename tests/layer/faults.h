// The faults that VKBENCH_TEST_FAULT asks for: `name[:key=value,...]`, several joined by `;`.
#pragma once

#include <string>

namespace vkbench::layer {

bool fault_is_set(const std::string& name);

/// Counts one chance for the fault, over the whole process, and says whether it strikes this time.
bool fault_strikes(const std::string& name);

/// The value given for `key`, or its default.
double fault_value(const std::string& name, const std::string& key);

}  // namespace vkbench::layer
