// The environments that select a software driver, a simulated phone or a fault. See docs/testing.md.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/process.h"

/// Ends a test whose environment names something that is not installed: as a failure in CI, else as a skip.
#define REQUIRE_INSTALLED(environment)                                                            \
  if (const std::string missing = ::vkbench::test::missing_from(environment); !missing.empty()) { \
    ASSERT_FALSE(::vkbench::test::in_ci()) << missing;                                            \
    GTEST_SKIP() << missing;                                                                      \
  }

namespace vkbench::test {

/// The system's lavapipe, with subgroups of 8 whatever the CPU.
Environment lavapipe();

/// conda-forge's lavapipe, with subgroups of 4, 8 or 16. Asked for 32, it reports 32 and runs 16.
Environment current_lavapipe(int lanes);

Environment swiftshader();

/// The files of tests/profiles, without the extension.
std::vector<std::string> profile_names();

/// On lavapipe, a profile with subgroups of at most 16 also sets the width that really runs.
Environment with_profile(Environment environment, const std::string& name);

/// Two devices, each with its profile.
Environment two_phones(const std::string& first, const std::string& second);

/// Adds a fault such as "lost_device:at=5" to those already there.
Environment with_fault(Environment environment, const std::string& fault);

/// Validates, synchronization included, with or without --validate. An error is printed on standard output
/// and stops the program with SIGTRAP.
Environment with_strict_validation(Environment environment);

/// Why `environment` cannot work on this machine; empty if it can.
std::string missing_from(const Environment& environment);
bool in_ci();

}  // namespace vkbench::test
