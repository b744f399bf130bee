#pragma once

#include <barrier>
#include <deque>
#include <exception>
#include <thread>

#include "gpu/submission/commands.h"
#include "measure/runner.h"

namespace vkbench::measure {

/// Times what it costs the host to launch an operation and see it finish, one at a time or many in flight.
/// Each further queue has a thread that feeds it, and signals a semaphore for the first queue, so that the
/// host waits on a single fence.
class LaunchRunner final : public Runner {
 public:
  LaunchRunner(InstrumentedDevice& device, const Launches& launches, bool cold);
  ~LaunchRunner() override;

  Sample sample() override;
  void run_once() override { fly(1); }
  std::uint64_t batch() const override { return streams_.size() * launches_.in_flight; }

 private:
  struct Stream {
    std::shared_ptr<gpu::Queue> queue;
    std::function<void(gpu::Commands&)> record;
    std::deque<gpu::Commands> launches;
    std::vector<VkCommandBuffer> buffers;
    std::deque<gpu::Fence> fences;  // if each launch has its own
    gpu::Handle<VkSemaphore> done;
    std::exception_ptr failure;
  };

  void add_stream(std::shared_ptr<gpu::Queue> queue, const gpu::Operation& operation);

  /// Submits the first `count` launches of every stream, and returns the seconds until all have finished.
  double fly(std::size_t count);
  void feed(Stream& stream) noexcept;
  void submit(Stream& stream, std::size_t first, std::size_t count);

  InstrumentedDevice& device_;
  const Launches& launches_;
  bool cold_;
  bool fences_each_;
  gpu::Fence fence_;
  std::deque<Stream> streams_;
  std::vector<VkSemaphore> others_done_;
  std::size_t count_ = 0;  // for the threads, set before they pass the gate; 0 ends them
  std::barrier<> gate_;    // passed before and after each flight's submissions
  std::vector<std::thread> threads_;
};

}  // namespace vkbench::measure
