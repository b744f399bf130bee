#include "measure/launch_runner.h"

#include <exception>
#include <ranges>

#include "measure/instruments/cores.h"
#include "support/error.h"

namespace vkbench::measure {
namespace {

/// By polled launches, which suffer most. All strategies then use that core.
std::optional<int> choose_core(gpu::Device& device) {
  const gpu::Buffer mark(device, sizeof(std::uint32_t));
  const gpu::Commands commands(device, device.queue(), [&](gpu::Commands& c) {
    c.run(gpu::Operation{
        {.kernel = {"common/empty"}, .groups = 1, .constants = std::uint32_t{0}, .buffers = {&mark}}});
  });
  return quickest_core(allowed_cores(), [&] { return device.run(commands, true); });
}

}  // namespace

LaunchRunner::LaunchRunner(InstrumentedDevice& device, const Launches& launches, bool cold)
    : device_(device),
      launches_(launches),
      cold_(cold),
      fences_each_(launches.submit == Launches::Submit::kFenced),
      fence_(device.make_fence()),
      gate_(std::ssize(launches.operations)) {
  if (cold_ && launches_.in_flight > 1) {
    throw Unsupported("the caches cannot be evicted between launches that are in flight together");
  }
  // A software device's own threads need every core.
  if (!device.launch_core() && !device.adapter().is_software()) {
    device.launch_core() = choose_core(device);
  }
  const auto queues = device.acquire_queues(launches.operations.size());
  add_stream(queues.front(), launches.operations.front());
  for (const gpu::Operation& replica : launches.operations | std::views::drop(1)) {
    add_stream(queues[streams_.size()], replica);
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

LaunchRunner::~LaunchRunner() {
  count_ = 0;
  gate_.arrive_and_wait();
  for (std::thread& thread : threads_) {
    thread.join();
  }
}

void LaunchRunner::add_stream(std::shared_ptr<gpu::Queue> queue, const gpu::Operation& operation) {
  Stream& stream = streams_.emplace_back();
  stream.queue = std::move(queue);
  stream.record = [&operation](gpu::Commands& commands) { commands.run(operation); };
  for (std::uint32_t i = 0; i < launches_.in_flight; ++i) {
    stream.buffers.push_back(
        stream.launches.emplace_back(device_, *stream.queue, stream.record).buffers().front());
    if (fences_each_) {
      stream.fences.push_back(device_.make_fence());
    }
  }
}

Sample LaunchRunner::sample() {
  if (cold_) {
    device_.evictor().evict();
  }
  const Pinned pinned(device_.launch_core());
  const double seconds = fly(launches_.in_flight) / static_cast<double>(batch());
  return {seconds, seconds};
}

double LaunchRunner::fly(std::size_t count) {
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
  if (fences_each_) {
    return clock.seconds();
  }
  if (!others_done_.empty()) {
    streams_.front().queue->submit({.waits = others_done_, .fence = &fence_});
  }
  fence_.wait(launches_.polls);
  const double seconds = clock.seconds();
  fence_.reset();
  return seconds;
}

void LaunchRunner::feed(Stream& stream) noexcept {
  try {
    const std::size_t step = launches_.submit == Launches::Submit::kTogether ? count_ : 1;
    for (std::size_t first = 0; first < count_; first += step) {
      submit(stream, first, step);
    }
    for (std::size_t i = 0; fences_each_ && i < count_; ++i) {
      stream.fences[i].wait(launches_.polls);
      stream.fences[i].reset();
    }
  } catch (...) {
    stream.failure = std::current_exception();
  }
}

void LaunchRunner::submit(Stream& stream, std::size_t first, std::size_t count) {
  for (std::size_t i = first; launches_.records_each && i < first + count; ++i) {
    stream.launches[i].record_again(stream.record);
  }
  gpu::Submission submission{.commands = std::span(stream.buffers).subspan(first, count)};
  const bool last = first + count == count_;
  if (fences_each_) {
    submission.fence = &stream.fences[first];
  } else if (last && others_done_.empty()) {
    submission.fence = &fence_;
  } else if (last && &stream != &streams_.front()) {
    submission.signals = {stream.done.address(), 1};
  }
  stream.queue->submit(submission);
}

}  // namespace vkbench::measure
