#include "measure/interrupt.h"

#include <atomic>
#include <csignal>
#include <thread>

#include "support/clock.h"

namespace vkbench::measure {
namespace {

std::atomic<int> noted = 0;

void note(int signal) {
  noted = signal;
  // A second SIGTERM is no sign of impatience: `timeout` sends one to the process and one to its group.
  std::signal(SIGINT, SIG_DFL);
}

}  // namespace

void catch_interrupts() {
  std::signal(SIGINT, note);
  std::signal(SIGTERM, note);
}

int interrupt_signal() { return noted; }

void stop_if_interrupted() {
  if (noted != 0) {
    throw Interrupted{};
  }
}

void rest(double seconds) {
  for (const WallClock clock; clock.seconds() < seconds;) {
    stop_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace vkbench::measure
