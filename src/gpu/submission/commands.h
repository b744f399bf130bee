#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "gpu/device.h"
#include "gpu/pipelines/kernel.h"
#include "gpu/submission/stopwatch.h"

namespace vkbench::gpu {

/// A command buffer that can be submitted again whenever it has finished.
/// Every command waits for those before it, in this buffer and in earlier submissions, and sees their writes.
class Commands {
 public:
  Commands(Device& device, Queue& queue, const std::function<void(Commands&)>& record);
  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;
  ~Commands();

  /// Replaces the commands, which must not be in flight.
  void record_again(const std::function<void(Commands&)>& record);

  std::span<const VkCommandBuffer> buffers() const { return {&buffer_, 1}; }

  void run(std::span<const Dispatch> dispatches);
  void run(const Operation& operation) { run(std::span(operation)); }

  /// Runs the dispatches between the stopwatch's timestamps.
  void run(std::span<const Dispatch> dispatches, const Stopwatch& stopwatch);

  void copy(const Buffer& from, const Buffer& to, const VkBufferCopy& region);
  void fill(const Buffer& buffer, std::uint32_t word);
  void fill_guard(const Buffer& buffer, std::uint32_t word);

  /// Makes all writes so far visible to the host once the submission's fence has been awaited.
  void host_barrier();

 private:
  Commands(Device& device, Queue& queue);

  void barrier(VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to,
               VkAccessFlags accessed);
  void wait_for_all();
  void dispatch_in_order(std::span<const Dispatch> dispatches);
  void dispatch(const Dispatch& dispatch);

  Device& device_;
  Api& api_;
  VkCommandPool pool_;
  VkCommandBuffer buffer_ = VK_NULL_HANDLE;
  std::map<std::pair<const Layout*, std::vector<const Buffer*>>, Descriptors> descriptors_;
  const Pipeline* bound_pipeline_ = nullptr;
  const Descriptors* bound_descriptors_ = nullptr;
};

struct Grid {
  std::uint32_t x;
  std::uint32_t y;
};

/// The grid with the fewest rows that has at least `groups` groups, at most `widest` to a row.
Grid grid_for(std::uint64_t groups, std::uint32_t widest);

}  // namespace vkbench::gpu
