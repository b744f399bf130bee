#pragma once

#include "tests/support/measuring.h"

namespace vkbench::test {

/// Starts with a copy of scenarios/examples.
class WithShaders : public Measuring {
 protected:
  WithShaders();

  /// Writes `to` as `from` with its first `before` replaced.
  void edit(const std::string& from, const std::string& to, const std::string& before,
            const std::string& after) const;

  void compile(const std::string& source, const std::string& target,
               std::vector<std::string> flags = {}) const;

  /// A shader of 64 invocations to a workgroup, in which `i` is the invocation.
  void shader(const std::string& name, const std::string& declarations, const std::string& body) const;
};

}  // namespace vkbench::test
