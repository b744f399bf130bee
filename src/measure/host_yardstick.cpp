#include "measure/host_yardstick.h"

#include <algorithm>
#include <array>

#include "measure/cores.h"

namespace vkbench::measure {
namespace {

constexpr std::size_t kMostThreads = 32;  // as in lavapipe

/// Loads and stores, as many as a core can issue, since those suffer most from sharing it. Baselines hold
/// this function's time, so other work here needs another results::kHostYardstick. The alignment keeps
/// that time apart from the code around it.
#ifdef __GNUC__
[[gnu::noinline, gnu::aligned(64)]]
#endif
void work() {
  constexpr int kPasses = 600;
  std::array<std::array<volatile std::uint32_t, 8>, 512> lines{};
  for (int pass = 0; pass < kPasses; ++pass) {
    for (auto& line : lines) {
      for (volatile std::uint32_t& word : line) {
        word = word + 1;
      }
    }
  }
}

}  // namespace

HostYardstick::HostYardstick() {
  // Left to the scheduler, two of the threads often queue on one core while another is idle.
  const std::vector<int> cores = allowed_cores();
  const std::size_t count = cores.empty() ? std::thread::hardware_concurrency() : cores.size();
  for (std::size_t i = 0; i < std::clamp<std::size_t>(count, 1, kMostThreads); ++i) {
    threads_.emplace_back(&HostYardstick::serve, this,
                          cores.empty() ? std::nullopt : std::optional(cores[i]));
  }
}

HostYardstick::~HostYardstick() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  asked_.notify_all();
  for (std::thread& thread : threads_) {
    thread.join();
  }
}

void HostYardstick::serve(std::optional<int> core) {
  const Pinned pinned(core);
  std::unique_lock lock(mutex_);
  for (std::uint64_t served = 0;; ++served) {
    asked_.wait(lock, [&] { return stopping_ || readings_ > served; });
    if (stopping_) {
      return;
    }
    lock.unlock();
    work();
    lock.lock();
    if (--working_ == 0) {
      answered_.notify_one();
    }
  }
}

double HostYardstick::read() {
  if (latest_ == 0 || since_latest_.seconds() > latest_ / 4) {
    const WallClock clock;
    std::unique_lock lock(mutex_);
    ++readings_;
    working_ = threads_.size();
    asked_.notify_all();
    answered_.wait(lock, [&] { return working_ == 0; });
    latest_ = clock.seconds();
    since_latest_ = {};
  }
  return latest_;
}

}  // namespace vkbench::measure
