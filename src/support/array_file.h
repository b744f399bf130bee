// Arrays in files: NumPy's .npy, or raw little-endian values.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/data_layout.h"
#include "support/element.h"
#include "support/npy.h"

namespace vkbench {

static_assert(std::endian::native == std::endian::little, "raw values are copied as they are");

/// Shows a file as the bytes of a buffer. Every failure is a UsageError that names the file.
class ArrayFile {
 public:
  /// The numbers of a .npy file go to those of `layout` in C order, each converted exactly. Any other file
  /// is raw values, unless it is text, compressed or the like.
  ArrayFile(std::filesystem::path path, DataLayout layout);

  /// One or more whole elements.
  ArrayFile(const std::filesystem::path& path, Element element);

  /// The file's bytes, whatever it is.
  explicit ArrayFile(std::filesystem::path path);

  /// What a .npy file holds, if that is an Element.
  static std::optional<Element> element_in(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  std::uint64_t bytes() const { return bytes_; }

  /// Fills `part`, whose ends must not cut a number. Throws if a value cannot be converted exactly.
  void read(std::uint64_t offset, std::span<std::byte> part) const;

 private:
  void take_npy();
  void put_in_c_order();
  void read_stored(std::uint64_t offset, std::span<std::byte> part) const;
  void convert(std::uint64_t first, std::uint64_t end, std::uint64_t offset, std::span<std::byte> part) const;

  std::filesystem::path path_;
  std::uint64_t bytes_;
  DataLayout layout_;
  std::optional<NpyHeader> npy_;
  bool converted_ = false;
  std::vector<std::byte> reordered_;  // the data of a file in Fortran order, which cannot be read in parts
};

/// The FILE of FILE[:TYPE|:raw].
std::string data_file_name(const std::string& text);

/// What comes before `count` elements in a file of that name: NumPy's header for a .npy, and else nothing.
std::string array_header(const std::filesystem::path& path, Element element, std::uint64_t count);

}  // namespace vkbench
