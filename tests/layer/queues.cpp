// Puts all simulated queues on the host's one, and loses, hangs or crashes the device at a submission.
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <span>
#include <thread>

#include "tests/layer/faults.h"
#include "tests/layer/hooks.h"

namespace vkbench::layer {
namespace {

void get_queue(VkDevice handle, std::uint32_t family, std::uint32_t index, VkQueue* out) {
  for (Queue& queue : device_of(handle).queues) {
    if (queue.family == family && queue.index == index) {
      *out = reinterpret_cast<VkQueue>(&queue);
      return;
    }
  }
  violation("queue " + std::to_string(index) + " of family " + std::to_string(family) + " was not created");
}

void note_submission(Device& device, const Queue& queue, const VkSubmitInfo& submission) {
  for (VkCommandBuffer commands : std::span(submission.pCommandBuffers, submission.commandBufferCount)) {
    const Recording& recording = device.recordings.at(commands);
    if (recording.family != queue.family) {
      violation("commands recorded for queue family " + std::to_string(recording.family) + " go to family " +
                std::to_string(queue.family));
    }
    const std::scoped_lock lock(device.unread_mutex);
    for (const Copy& copy : recording.copies) {
      device.memories.at(copy.memory).unread = copy;
    }
  }
}

// One host queue cannot deadlock: a binary semaphore's signal is always submitted before its wait.
VkResult submit(VkQueue handle, std::uint32_t count, const VkSubmitInfo* submissions, VkFence fence) {
  Device& device = device_of(handle);
  Queue& queue = *reinterpret_cast<Queue*>(handle);
  const std::unique_lock alone(queue.in_use, std::try_to_lock);
  if (!alone) {
    violation("two threads submit to one queue at the same time");
  }
  const std::scoped_lock lock(device.host_queue_mutex);
  if (device.lost) {
    return VK_ERROR_DEVICE_LOST;
  }
  if (fault_strikes("count_submissions")) {
    std::fputs("submission\n", stderr);
  }
  if (fault_strikes("late")) {
    std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(fault_value("late", "ms")));
  }
  if (fault_strikes("crash")) {
    std::raise(SIGSEGV);
  }
  const bool lost_now = fault_strikes("lost_device");
  if (fault_strikes("lost_in_wait") || lost_now) {
    // The program may now destroy anything, so the host must have finished with it.
    device.vkQueueWaitIdle(device.host_queue);
    device.lost = true;
    return lost_now ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
  }
  if (fault_strikes("hang") || device.hung) {
    device.hung = true;
    return VK_SUCCESS;  // the driver never sees the fence, so it never signals
  }
  for (const VkSubmitInfo& submission : std::span(submissions, count)) {
    note_submission(device, queue, submission);
  }
  return device.vkQueueSubmit(device.host_queue, count, submissions, fence);
}

VkResult wait_for_fences(VkDevice handle, std::uint32_t count, const VkFence* fences, VkBool32 all,
                         std::uint64_t timeout) {
  const Device& device = device_of(handle);
  return device.lost ? VK_ERROR_DEVICE_LOST : device.vkWaitForFences(handle, count, fences, all, timeout);
}

VkResult get_fence_status(VkDevice handle, VkFence fence) {
  const Device& device = device_of(handle);
  return device.lost ? VK_ERROR_DEVICE_LOST : device.vkGetFenceStatus(handle, fence);
}

VkResult queue_wait_idle(VkQueue handle) { return wait_idle(device_of(handle)); }
VkResult device_wait_idle(VkDevice handle) { return wait_idle(device_of(handle)); }

}  // namespace

VkResult wait_idle(Device& device) {
  while (device.hung) {
    pause();
  }
  const std::scoped_lock lock(device.host_queue_mutex);
  return device.lost ? VK_ERROR_DEVICE_LOST : device.vkQueueWaitIdle(device.host_queue);
}

Hooks queue_hooks() {
  return {VKBENCH_HOOK(vkGetDeviceQueue, get_queue),      VKBENCH_HOOK(vkQueueSubmit, submit),
          VKBENCH_HOOK(vkWaitForFences, wait_for_fences), VKBENCH_HOOK(vkGetFenceStatus, get_fence_status),
          VKBENCH_HOOK(vkQueueWaitIdle, queue_wait_idle), VKBENCH_HOOK(vkDeviceWaitIdle, device_wait_idle)};
}

}  // namespace vkbench::layer
