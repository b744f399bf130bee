// Runs benchmarks through the executable and reads back what it saved.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <string>

#include "results/record.h"
#include "tests/support/drivers.h"
#include "tests/support/process.h"

namespace vkbench::test {

struct Measured : Outcome {
  results::Record record;  // empty if nothing was saved

  const results::Row& row(std::size_t index = 0) const { return record.rows.at(index); }
};

class Measuring : public testing::Test {
 protected:
  /// Runs a command line of words between spaces, saving to result.json.
  Measured measure(const std::string& line, const Environment& environment = lavapipe()) const;

  /// The same with a single sample, for tests of the output.
  Measured once(const std::string& line, const Environment& environment = lavapipe()) const;

  /// Expects exit code `code`, and on standard error just one line, which has `text`.
  void expect_refusal(const std::string& line, int code, const std::string& text,
                      const Environment& environment = lavapipe()) const;

  Sandbox sandbox;
};

/// Expects success, a complete file, and `rows` verified rows.
void expect_verified(const Measured& measured, std::size_t rows);

/// The same, but a row may instead be unsupported because of something that the device or the build lacks.
void expect_verified_where_supported(const Measured& measured, std::size_t rows);

template <typename T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Each of `boundaries` with its two neighbours, as a --size list.
std::string around(const std::vector<std::uint64_t>& boundaries);

}  // namespace vkbench::test
