#pragma once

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

}  // namespace vkbench::measure
