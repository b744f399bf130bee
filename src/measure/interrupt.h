#pragma once

#include <functional>
#include <future>
#include <thread>

namespace vkbench::measure {

/// Thrown where the harness notices SIGINT or SIGTERM.
struct Interrupted {};

/// From now on those signals are only noted, until Ctrl-C is pressed again.
void catch_interrupts();

/// The signal that has been noted, or 0.
int interrupt_signal();

void stop_if_interrupted();

/// Sleeps, but not through an interrupt.
void rest(double seconds);

/// An interrupt goes unnoticed inside a long call: a compile, a sort on the CPU, a wait for a device that
/// hangs. If this still lives two seconds after one, it calls `give_up` on a thread of its own.
class InterruptWatchdog {
 public:
  explicit InterruptWatchdog(std::function<void()> give_up);
  InterruptWatchdog(const InterruptWatchdog&) = delete;
  InterruptWatchdog& operator=(const InterruptWatchdog&) = delete;
  ~InterruptWatchdog();

 private:
  std::promise<void> dismissed_;
  std::thread thread_;
};

}  // namespace vkbench::measure
