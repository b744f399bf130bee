#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "measure/job.h"

namespace vkbench::measure {

std::string id_of(const benchmarks::Case& c);

/// Its id of version 1, if that was another; otherwise empty.
std::string former_id_of(benchmarks::Case c);

/// A list in which jobs that differ only in size share the rest, so that a long sweep takes little memory.
class Jobs {
 public:
  /// The job's id is taken to be id_of() its case.
  void push_back(Job job);

  std::size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  Job operator[](std::size_t index) const;

  void each(const std::function<void(Job)>& visit) const;
  std::vector<std::string> ids() const;
  bool any(const std::function<bool(const Job&)>& holds) const;

  /// Those for which `keep` returns true, with the changes that it has made.
  Jobs where(const std::function<bool(Job&)>& keep) const;

 private:
  struct Entry {
    std::size_t pattern;
    std::optional<std::uint64_t> n;
  };

  std::vector<Job> patterns_;  // without id and size
  std::vector<Entry> entries_;
};

}  // namespace vkbench::measure
