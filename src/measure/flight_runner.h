#pragma once

#include <barrier>
#include <deque>
#include <exception>
#include <thread>

#include "gpu/commands.h"
#include "measure/runner.h"

namespace vkbench::measure {

/// Times many submissions that are in flight at once. Each further queue has a thread that feeds it,
/// and signals a semaphore for the first queue, so that the host waits on a single fence.
class FlightRunner final : public Runner {
 public:
  FlightRunner(gpu::Device& device, const benchmarks::Plan& plan, std::uint32_t in_flight);
  ~FlightRunner() override;

  Sample sample() override;
  void run_once() override { fly(1); }
  std::uint64_t batch() const override { return streams_.size() * streams_.front().launches.size(); }

 private:
  struct Stream {
    std::shared_ptr<gpu::Queue> queue;
    std::deque<gpu::Commands> launches;
    gpu::Handle<VkSemaphore> done;
    std::exception_ptr failure;
  };

  void add_stream(gpu::Device& device, std::shared_ptr<gpu::Queue> queue, const gpu::Operation& operation,
                  std::uint32_t in_flight);

  /// Submits the first `count` launches of every stream, and returns the seconds until all have finished.
  double fly(std::size_t count);
  void feed(Stream& stream) noexcept;

  gpu::Fence fence_;
  std::deque<Stream> streams_;
  std::vector<VkSemaphore> others_done_;
  std::size_t count_ = 0;  // for the threads, set before they pass the gate; 0 ends them
  std::barrier<> gate_;    // passed before and after each flight's submissions
  std::vector<std::thread> threads_;
};

}  // namespace vkbench::measure
