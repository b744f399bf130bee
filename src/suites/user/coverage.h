// Which numbers of a buffer a kernel has written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "support/data_layout.h"
#include "workload/source.h"

namespace vkbench::user {

/// The complement of each byte. No fixed poison will do, since a kernel may rightly write any value; but it
/// cannot write both a value and its complement.
Source<std::byte> poison_for(const Source<std::byte>& initial);

class Coverage {
 public:
  struct Floats {
    std::uint64_t finite = 0;
    std::uint64_t infinite = 0;
    std::uint64_t nan = 0;
  };

  /// After a run from `initial`: the numbers that still have that value may be untouched. `layout` must
  /// outlive it.
  Coverage(const DataLayout& layout, Source<std::byte> initial, const Reader<std::byte>& output);

  /// After a run from poison_for(initial): only those that are still poison remain untouched. Returns the
  /// offset of the first that no longer is.
  std::optional<std::uint64_t> keep_poisoned(const Reader<std::byte>& output);

  std::uint64_t count() const { return untouched_.size(); }
  std::uint64_t untouched() const;
  std::optional<std::uint64_t> first_untouched() const;

  /// Those of the first run, without any that keep_poisoned() has shown to be untouched.
  Floats floats() const { return floats_; }

 private:
  template <typename Visit>
  void walk(const Source<std::byte>& before, const Reader<std::byte>& after, const Visit& visit) const;
  std::uint64_t& count_of(double value);

  const DataLayout& layout_;
  Source<std::byte> initial_;
  std::vector<bool> untouched_;
  Floats floats_;
};

}  // namespace vkbench::user
