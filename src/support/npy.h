// The header of NumPy's .npy format, versions 1.0 to 3.0.
#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

#include "support/data_layout.h"

namespace vkbench {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyHeader {
  DataLayout records;            // a record is one number, unless the type is complex or structured
  std::vector<bool> big_endian;  // for each number of a record
  std::vector<std::uint64_t> shape;
  std::uint64_t record_count = 1;
  bool fortran_order = false;
  std::uint64_t bytes = 0;  // before the data
};

/// Reads from the start of a file that begins with kNpyMagic. Throws UsageError.
NpyHeader read_npy_header(std::istream& file);

/// The header of `rows` by `columns` little-endian numbers. One column makes a flat array.
std::string npy_header(Scalar type, std::uint64_t rows, std::uint32_t columns);

}  // namespace vkbench
