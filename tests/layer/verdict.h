// How the layer ends a process. A violation must not be an error code, which the program could swallow.
#pragma once

#include <cstdint>
#include <string>

namespace vkbench::layer {

/// Exit codes that vkbench itself never uses.
constexpr int kViolationExit = 86;
constexpr int kMisuseExit = 87;

/// The program did what the simulated device forbids. Prints `profile violation: ...`.
[[noreturn]] void violation(const std::string& what);

/// The test asked for something that the layer cannot do. Prints `test layer: ...`.
[[noreturn]] void misuse(const std::string& what);

void require_at_most(const char* what, std::uint64_t value, std::uint64_t limit);
void require_multiple(const char* what, std::uint64_t value, std::uint64_t unit);

}  // namespace vkbench::layer
