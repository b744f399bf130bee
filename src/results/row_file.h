#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "results/record.h"

namespace vkbench::results {

/// Keeps rows exactly, and all but the latest of them in a temporary file, so that a long run does not grow.
class RowFile {
 public:
  /// Rows may come in any order, and places may stay empty.
  void put(std::size_t place, Row row);

  /// In the order of their places. The list is valid until the next put().
  Rows rows() const;

 private:
  struct Extent {
    std::size_t offset = 0;
    std::size_t bytes = 0;
  };
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void spill();
  Row read(const Extent& extent) const;

  std::vector<Extent> places_;

  std::unique_ptr<std::FILE, Close> file_;
  std::size_t spilled_ = 0;
  std::string latest_;  // the bytes that follow those of the file
  bool can_spill_ = true;
};

}  // namespace vkbench::results
