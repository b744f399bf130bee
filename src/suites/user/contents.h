// The numbers in a buffer of a user's kernel: made, read from a file, and compared.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "support/array_file.h"
#include "support/expression.h"
#include "workload/checks.h"

namespace vkbench::user {

struct Contents {
  struct Range {
    double low;
    double high;  // itself left out
  };

  std::uint64_t bytes = 0;
  DataLayout layout;
  std::shared_ptr<const ArrayFile> file;
  std::uint64_t file_hash = 0;
  bool stated = false;  // by the user; otherwise the zeros are only a default
  bool random = false;
  std::optional<Range> range;  // otherwise floats are in [0, 1), and integers have any value
};

/// Opens and checks each file once, however many cases use it.
class DataFiles {
 public:
  explicit DataFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// FILE[:TYPE|:raw]. `layout` is what the shader declares. Throws UsageError.
  Contents open(const std::string& text, const DataLayout& layout);

 private:
  std::filesystem::path folder_;
  std::map<std::string, Contents> opened_;
};

/// SIZE[:zeros|random|random(LOW,HIGH)][:TYPE] or @FILE[:TYPE|:raw]. Throws UsageError.
Contents parse_contents(const std::string& text, const DataLayout& layout, const Variables& variables,
                        DataFiles& files);

/// Gives zeros beyond the end. `contents` must outlive it.
Source<std::byte> source_of(const Contents& contents, std::uint64_t seed);

/// A float is right if it is within absolute + relative * |expected|. Integers are compared exactly.
struct Tolerance {
  std::optional<double> relative;  // by default it depends on the float's width
  double absolute = 0;
};

/// "index 3", or "byte 12" where the numbers are not just an array.
std::string place_text(const DataLayout& layout, std::uint64_t offset);

Mismatch check_numbers(const Source<std::byte>& expected, const Reader<std::byte>& output,
                       const DataLayout& layout, const Tolerance& tolerance);

}  // namespace vkbench::user
