#pragma once

#include <cstdint>
#include <mutex>
#include <span>

#include "gpu/bringup/vulkan.h"

namespace vkbench::gpu {

class Fence {
 public:
  /// wait() gives up after `timeout` seconds.
  Fence(Api& api, double timeout);

  VkFence get() const { return fence_.get(); }

  /// Throws Hang if the time runs out. Polling keeps a core busy, and notices sooner.
  void wait(bool poll = false);

  /// Makes the fence ready for another submission. It is apart from wait() so that it need not be timed.
  void reset();

 private:
  Api& api_;
  double timeout_;
  Handle<VkFence> fence_;
};

Handle<VkSemaphore> make_semaphore(Api& api);

struct Submission {
  std::span<const VkCommandBuffer> commands;
  std::span<const VkSemaphore> waits;
  std::span<const VkSemaphore> signals;
  const Fence* fence = nullptr;
};

/// Any thread may submit. Recording uses the queue's pool, and is for one thread at a time.
class Queue {
 public:
  Queue(Api& api, std::uint32_t family, std::uint32_t index);

  std::uint32_t family() const { return family_; }
  VkCommandPool pool() const { return pool_.get(); }

  /// Throws DeviceLost on any failure.
  void submit(const Submission& submission);

 private:
  Api& api_;
  std::uint32_t family_;
  VkQueue queue_ = VK_NULL_HANDLE;
  Handle<VkCommandPool> pool_;
  std::mutex mutex_;
};

}  // namespace vkbench::gpu
