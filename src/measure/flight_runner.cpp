#include "measure/flight_runner.h"

namespace vkbench::measure {

FlightRunner::FlightRunner(gpu::Device& device, const benchmarks::Plan& plan, std::uint32_t in_flight)
    : fence_(device.make_fence()), gate_(1 + std::ssize(plan.replicas)) {
  const auto queues = device.acquire_queues(1 + plan.replicas.size());
  add_stream(device, queues.front(), plan.operation, in_flight);
  for (const gpu::Operation& replica : plan.replicas) {
    add_stream(device, queues[streams_.size()], replica, in_flight);
    streams_.back().done = gpu::make_semaphore(device.api());
    others_done_.push_back(streams_.back().done.get());
  }
  for (auto stream = std::next(streams_.begin()); stream != streams_.end(); ++stream) {
    threads_.emplace_back([this, stream] {
      for (gate_.arrive_and_wait(); count_ > 0; gate_.arrive_and_wait()) {
        feed(*stream);
        gate_.arrive_and_wait();
      }
    });
  }
}

FlightRunner::~FlightRunner() {
  count_ = 0;
  gate_.arrive_and_wait();
  for (std::thread& thread : threads_) {
    thread.join();
  }
}

void FlightRunner::add_stream(gpu::Device& device, std::shared_ptr<gpu::Queue> queue,
                              const gpu::Operation& operation, std::uint32_t in_flight) {
  Stream& stream = streams_.emplace_back();
  stream.queue = std::move(queue);
  for (std::uint32_t i = 0; i < in_flight; ++i) {
    stream.launches.emplace_back(device, *stream.queue,
                                 [&](gpu::Commands& commands) { commands.run(operation); });
  }
}

Sample FlightRunner::sample() {
  const double seconds = fly(streams_.front().launches.size()) / static_cast<double>(batch());
  return {seconds, seconds};
}

double FlightRunner::fly(std::size_t count) {
  count_ = count;
  const WallClock clock;
  gate_.arrive_and_wait();
  feed(streams_.front());
  // A binary semaphore's signal must have been submitted before its wait is.
  gate_.arrive_and_wait();
  for (const Stream& stream : streams_) {
    if (stream.failure) {
      std::rethrow_exception(stream.failure);
    }
  }
  streams_.front().queue->submit({.waits = others_done_, .fence = &fence_});
  fence_.wait();
  const double seconds = clock.seconds();
  fence_.reset();
  return seconds;
}

void FlightRunner::feed(Stream& stream) noexcept {
  try {
    for (std::size_t i = 0; i < count_; ++i) {
      const bool signals = i + 1 == count_ && &stream != &streams_.front();
      stream.queue->submit(
          {.commands = stream.launches[i].buffers(), .signals = {stream.done.address(), signals ? 1U : 0U}});
    }
  } catch (...) {
    stream.failure = std::current_exception();
  }
}

}  // namespace vkbench::measure
