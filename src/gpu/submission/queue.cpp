#include "gpu/submission/queue.h"

#include <fmt/format.h>

#include "support/clock.h"

namespace vkbench::gpu {
namespace {

/// After any other failure than a loss, earlier work may still be running with no fence to wait on.
void check_in_flight(Api& api, VkResult result, const char* call) {
  try {
    check(result, call);
  } catch (const Error& error) {
    if (result != VK_ERROR_DEVICE_LOST) {
      api.abandoned = true;
    }
    throw DeviceLost(error.what());
  }
}

}  // namespace

Fence::Fence(Api& api, double timeout)
    : api_(api),
      timeout_(timeout),
      fence_(api, "vkCreateFence", api.vkCreateFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
             api.vkDestroyFence) {}

void Fence::wait(bool poll) {
  const auto nanoseconds = static_cast<std::uint64_t>(timeout_ * 1e9);
  VkResult result =
      poll ? VK_NOT_READY : api_.vkWaitForFences(api_.device, 1, fence_.address(), VK_TRUE, nanoseconds);
  for (const WallClock clock; result == VK_NOT_READY && clock.seconds() < timeout_;) {
    result = api_.vkGetFenceStatus(api_.device, get());
  }
  if (result == VK_TIMEOUT || result == VK_NOT_READY) {
    api_.abandoned = true;
    throw Hang(fmt::format("a submission did not finish within {} s (--timeout)", timeout_));
  }
  check_in_flight(api_, result, poll ? "vkGetFenceStatus" : "vkWaitForFences");
}

void Fence::reset() {
  check_in_flight(api_, api_.vkResetFences(api_.device, 1, fence_.address()), "vkResetFences");
}

Handle<VkSemaphore> make_semaphore(Api& api) {
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
  return {api, "vkCreateSemaphore", api.vkCreateSemaphore, info, api.vkDestroySemaphore};
}

Queue::Queue(Api& api, std::uint32_t family, std::uint32_t index)
    : api_(api),
      family_(family),
      pool_(api, "vkCreateCommandPool", api.vkCreateCommandPool,
            VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = family},
            api.vkDestroyCommandPool) {
  api.vkGetDeviceQueue(api.device, family, index, &queue_);
}

void Queue::submit(const Submission& submission) {
  const std::vector<VkPipelineStageFlags> stages(submission.waits.size(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = static_cast<std::uint32_t>(submission.waits.size()),
                          .pWaitSemaphores = submission.waits.data(),
                          .pWaitDstStageMask = stages.data(),
                          .commandBufferCount = static_cast<std::uint32_t>(submission.commands.size()),
                          .pCommandBuffers = submission.commands.data(),
                          .signalSemaphoreCount = static_cast<std::uint32_t>(submission.signals.size()),
                          .pSignalSemaphores = submission.signals.data()};
  VkFence fence = submission.fence != nullptr ? submission.fence->get() : VK_NULL_HANDLE;
  const std::scoped_lock lock(mutex_);
  check_in_flight(api_, api_.vkQueueSubmit(queue_, 1, &info, fence), "vkQueueSubmit");
}

}  // namespace vkbench::gpu
