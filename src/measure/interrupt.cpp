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

InterruptWatchdog::InterruptWatchdog(std::function<void()> give_up)
    : thread_([give_up = std::move(give_up), dismissed = dismissed_.get_future()] {
        const auto lives_for = [&](int milliseconds) {
          return dismissed.wait_for(std::chrono::milliseconds(milliseconds)) == std::future_status::timeout;
        };
        while (noted == 0 && lives_for(250)) {
        }
        if (lives_for(2000)) {
          give_up();
        }
      }) {}

InterruptWatchdog::~InterruptWatchdog() {
  dismissed_.set_value();
  thread_.join();
}

}  // namespace vkbench::measure
