#include "measure/host_yardstick.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace vkbench::measure {
namespace {

constexpr unsigned kMostThreads = 32;  // as in lavapipe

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

HostYardstick::HostYardstick()
    : threads_(std::clamp(std::thread::hardware_concurrency(), 1U, kMostThreads)),
      gate_(std::ssize(threads_) + 1) {
  for (std::thread& thread : threads_) {
    thread = std::thread([this] {
      for (gate_.arrive_and_wait(); !stopping_; gate_.arrive_and_wait()) {
        work();
        gate_.arrive_and_wait();
      }
    });
  }
}

HostYardstick::~HostYardstick() {
  stopping_ = true;
  gate_.arrive_and_wait();
  for (std::thread& thread : threads_) {
    thread.join();
  }
}

double HostYardstick::read() {
  if (latest_ == 0 || since_latest_.seconds() > latest_ / 4) {
    const WallClock clock;
    gate_.arrive_and_wait();
    gate_.arrive_and_wait();
    latest_ = clock.seconds();
    since_latest_ = {};
  }
  return latest_;
}

}  // namespace vkbench::measure
