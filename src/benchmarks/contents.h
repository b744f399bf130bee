// The numbers in a buffer of a user's kernel: made, read from a file, and compared.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "benchmarks/checks.h"
#include "spirv/module.h"
#include "support/expression.h"

namespace vkbench::benchmarks {

struct Contents {
  struct Range {
    double low;
    double high;  // itself left out
  };

  std::uint64_t bytes = 0;
  spirv::Layout layout;
  std::optional<std::filesystem::path> file;
  bool random = false;
  std::optional<Range> range;  // otherwise floats are in [0, 1), and integers have any value
};

/// SIZE[:zeros|random|random(LOW,HIGH)][:TYPE] or @FILE. `layout` is what the shader declares. Throws
/// UsageError.
Contents parse_contents(const std::string& text, const spirv::Layout& layout, const Variables& variables,
                        const std::filesystem::path& folder);

/// Gives zeros beyond the end. `contents` must outlive it.
Source<std::byte> source_of(const Contents& contents, std::uint64_t seed);

/// A float is right if it is within absolute + relative * |expected|. Integers are compared exactly.
struct Tolerance {
  std::optional<double> relative;  // by default it depends on the float's width
  double absolute = 0;
};

Mismatch check_numbers(const Source<std::byte>& expected, const Reader<std::byte>& output,
                       const spirv::Layout& layout, const Tolerance& tolerance);

}  // namespace vkbench::benchmarks
