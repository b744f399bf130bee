#include "tests/layer/verdict.h"

#include <cstdio>
#include <cstdlib>

namespace vkbench::layer {

void violation(const std::string& what) {
  std::fprintf(stderr, "profile violation: %s\n", what.c_str());
  std::_Exit(kViolationExit);
}

void misuse(const std::string& what) {
  std::fprintf(stderr, "test layer: %s\n", what.c_str());
  std::_Exit(kMisuseExit);
}

void require_at_most(const char* what, std::uint64_t value, std::uint64_t limit) {
  if (value > limit) {
    violation(what + (" is " + std::to_string(value)) + ", above the limit of " + std::to_string(limit));
  }
}

void require_multiple(const char* what, std::uint64_t value, std::uint64_t unit) {
  if (value % unit != 0) {
    violation(what + (" is " + std::to_string(value)) + ", not a multiple of " + std::to_string(unit));
  }
}

}  // namespace vkbench::layer
