// Which CPU core a launch is timed from. On the core that takes the driver's interrupts it is several times
// as slow, and the scheduler knows nothing of that. Linux and Android only; elsewhere no core is chosen.
#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace vkbench::measure {

/// Keeps the calling thread on a core while it lives.
class Pinned {
 public:
  explicit Pinned(std::optional<int> core);
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
  ~Pinned();

 private:
  std::vector<int> earlier_;
};

/// Those that the calling thread may run on.
std::vector<int> allowed_cores();

/// Of a few cores from all over `cores`, the one on which `launch` returns the least median.
std::optional<int> quickest_core(const std::vector<int>& cores, const std::function<double()>& launch);

}  // namespace vkbench::measure
