#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "support/clock.h"

namespace vkbench::measure {

/// Times a fixed piece of work the way a software device does its own: sleeping threads are woken, one for
/// each core, and all are awaited. No driver and no shader has a part in it, so its time follows only what
/// else the host is doing. Shared cores run at speeds that are 1.6 times apart, for many seconds at a time.
class HostYardstick {
 public:
  HostYardstick();
  HostYardstick(const HostYardstick&) = delete;
  HostYardstick& operator=(const HostYardstick&) = delete;
  ~HostYardstick();

  /// In seconds. A reading that has only just been taken is given again.
  double read();

 private:
  void serve(std::optional<int> core);

  // No std::barrier: it spins before it sleeps, and so would take a core from the work.
  std::mutex mutex_;
  std::condition_variable asked_;
  std::condition_variable answered_;
  std::uint64_t readings_ = 0;
  std::size_t working_ = 0;
  bool stopping_ = false;
  double latest_ = 0;
  WallClock since_latest_;
  std::vector<std::thread> threads_;
};

}  // namespace vkbench::measure
