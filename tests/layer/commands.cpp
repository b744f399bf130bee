// Recorded commands: their limits and faults, and the timestamps that they write.
#include <cstring>
#include <span>

#include "tests/layer/faults.h"
#include "tests/layer/hooks.h"

namespace vkbench::layer {
namespace {

VkResult create_pool(VkDevice handle, const VkCommandPoolCreateInfo* info,
                     const VkAllocationCallbacks* allocator, VkCommandPool* out) {
  Device& device = device_of(handle);
  require_at_most("the queue family", info->queueFamilyIndex, device.gpu->shown.families.size() - 1);
  VkCommandPoolCreateInfo host_info = *info;
  host_info.queueFamilyIndex = 0;
  const VkResult result = device.vkCreateCommandPool(handle, &host_info, allocator, out);
  if (result == VK_SUCCESS) {
    device.pool_families.add(*out) = info->queueFamilyIndex;
  }
  return result;
}

VkResult allocate_commands(VkDevice handle, const VkCommandBufferAllocateInfo* info, VkCommandBuffer* out) {
  Device& device = device_of(handle);
  const VkResult result = device.vkAllocateCommandBuffers(handle, info, out);
  for (VkCommandBuffer commands : std::span(out, result == VK_SUCCESS ? info->commandBufferCount : 0)) {
    device.recordings.add(commands).family = device.pool_families.at(info->commandPool);
  }
  return result;
}

VkResult begin(VkCommandBuffer commands, const VkCommandBufferBeginInfo* info) {
  Device& device = device_of(commands);
  device.recordings.at(commands).copies.clear();
  return device.vkBeginCommandBuffer(commands, info);
}

const VkQueueFamilyProperties& family_of(Device& device, VkCommandBuffer commands) {
  return device.gpu->shown.families[device.recordings.at(commands).family];
}

void dispatch(VkCommandBuffer commands, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  Device& device = device_of(commands);
  if ((family_of(device, commands).queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) {
    violation("a dispatch is recorded for a queue family without compute");
  }
  require_at_most("the group count in x", x, device.limits().maxComputeWorkGroupCount[0]);
  require_at_most("the group count in y", y, device.limits().maxComputeWorkGroupCount[1]);
  require_at_most("the group count in z", z, device.limits().maxComputeWorkGroupCount[2]);
  const auto strikes = [groups = 1.0 * x * y * z](const char* fault) {
    return groups > 0 && groups >= fault_value(fault, "min_groups") && fault_strikes(fault);
  };
  if (strikes("drop_dispatch")) {
    return;
  }
  x -= strikes("short_dispatch") ? 1 : 0;
  device.vkCmdDispatch(commands, x, y, z);

  const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                                VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
  const int times = fault_strikes("slow") ? static_cast<int>(fault_value("slow", "times")) : 1;
  for (int again = 1; again < times; ++again) {
    device.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &barrier, 0, nullptr, 0, nullptr);
    device.vkCmdDispatch(commands, x, y, z);
  }
}

void push_constants(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages,
                    std::uint32_t offset, std::uint32_t size, const void* values) {
  std::vector<std::uint32_t> words(size / 4);
  std::memcpy(words.data(), values, size);
  if (const auto word = static_cast<std::size_t>(fault_value("large_constant", "word"));
      word < words.size() && fault_strikes("large_constant")) {
    ++words[word];
  }
  device_of(commands).vkCmdPushConstants(commands, layout, stages, offset, size, words.data());
}

void copy_buffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, std::uint32_t count,
                 const VkBufferCopy* regions) {
  Device& device = device_of(commands);
  const Buffer& target = device.buffers.at(to);
  for (const VkBufferCopy& region : std::span(regions, count)) {
    device.recordings.at(commands).copies.push_back(
        {target.memory, target.offset + region.dstOffset, region.size});
  }
  device.vkCmdCopyBuffer(commands, from, to, count, regions);
}

void write_timestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage, VkQueryPool pool,
                     std::uint32_t query) {
  Device& device = device_of(commands);
  if (family_of(device, commands).timestampValidBits == 0) {
    violation("a timestamp is written on a queue family without them");
  }
  device.vkCmdWriteTimestamp(commands, stage, pool, query);
}

/// Turns the host's stamps into the simulated counter's. The families that have one agree on its width.
void restamp(const Gpu& gpu, const std::vector<std::uint64_t*>& stamps) {
  const long double scale = gpu.host.properties.limits.timestampPeriod / static_cast<long double>(gpu.tick);
  for (std::uint64_t* stamp : stamps) {
    *stamp = static_cast<std::uint64_t>(*stamp * scale);
  }
  // Moving all stamps of a read alike keeps its intervals, and puts the wrap just after the first.
  const std::uint64_t shift = fault_strikes("wrap_timestamps") ? *stamps.front() + 1 : 0;
  const std::uint64_t mask =
      fault_strikes("zero_timestamps") ? 0 : UINT64_MAX >> (64 - gpu.shown.families[0].timestampValidBits);
  for (std::uint64_t* stamp : stamps) {
    *stamp = (*stamp - shift) & mask;
  }
}

VkResult get_query_results(VkDevice handle, VkQueryPool pool, std::uint32_t first, std::uint32_t count,
                           std::size_t size, void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  const Device& device = device_of(handle);
  if (device.lost) {
    return VK_ERROR_DEVICE_LOST;
  }
  if (device.gpu->shown.families[0].timestampValidBits == 0) {
    violation("timestamps are read from a device without them");
  }
  if ((flags & VK_QUERY_RESULT_64_BIT) == 0) {
    misuse("only 64-bit timestamps are simulated");
  }
  const VkResult result = device.vkGetQueryPoolResults(handle, pool, first, count, size, data, stride, flags);
  std::vector<std::uint64_t*> stamps;
  for (std::uint32_t i = 0; i < count; ++i) {
    auto* stamp = reinterpret_cast<std::uint64_t*>(static_cast<std::byte*>(data) + i * stride);
    if ((flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0 ? stamp[1] != 0 : result == VK_SUCCESS) {
      stamps.push_back(stamp);
    }
  }
  if (!stamps.empty()) {
    restamp(*device.gpu, stamps);
  }
  return result;
}

}  // namespace

Hooks command_hooks() {
  return {VKBENCH_HOOK(vkCreateCommandPool, create_pool),
          VKBENCH_HOOK(vkAllocateCommandBuffers, allocate_commands),
          VKBENCH_HOOK(vkBeginCommandBuffer, begin),
          VKBENCH_HOOK(vkCmdDispatch, dispatch),
          VKBENCH_HOOK(vkCmdPushConstants, push_constants),
          VKBENCH_HOOK(vkCmdCopyBuffer, copy_buffer),
          VKBENCH_HOOK(vkCmdWriteTimestamp, write_timestamp),
          VKBENCH_HOOK(vkGetQueryPoolResults, get_query_results)};
}

}  // namespace vkbench::layer
