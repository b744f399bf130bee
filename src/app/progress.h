#pragma once

#include <cstddef>
#include <string>

namespace vkbench::app {

/// A bar on standard error if that is a terminal, and otherwise nothing.
class Progress {
 public:
  explicit Progress(std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(std::size_t done, const std::string& current) const;

 private:
  std::size_t total_;
  bool visible_;
};

}  // namespace vkbench::app
