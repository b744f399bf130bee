#include "gpu/submission/commands.h"

#include <algorithm>

#include "support/arithmetic.h"

namespace vkbench::gpu {
namespace {

constexpr VkPipelineStageFlags kCompute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags kTransfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags kShaderAccess = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
constexpr VkAccessFlags kTransferAccess = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;

/// A shader that asks for an array's length would take the guard for part of the array.
std::vector<VkDescriptorBufferInfo> ranges_of(const Dispatch& dispatch, const spirv::Specialized& shader,
                                              const VkPhysicalDeviceLimits& limits) {
  std::vector<VkDescriptorBufferInfo> ranges;
  for (const Buffer* buffer : dispatch.buffers) {
    const spirv::Binding& binding = shader.bindings.at(ranges.size());
    const bool wide = dispatch.reaches_guards && !binding.uniform && !binding.use.asks_length;
    const std::uint64_t guarded = buffer->guard_offset() + buffer->guard_bytes();
    ranges.push_back(
        {.buffer = buffer->get(),
         .range = wide ? std::min<std::uint64_t>(guarded, limits.maxStorageBufferRange) : buffer->bytes()});
  }
  return ranges;
}

}  // namespace

Commands::Commands(Device& device, Queue& queue) : device_(device), api_(device.api()), pool_(queue.pool()) {
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = pool_,
                                         .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                         .commandBufferCount = 1};
  check(api_.vkAllocateCommandBuffers(api_.device, &info, &buffer_), "vkAllocateCommandBuffers");
}

// Delegating makes the destructor run if recording throws.
Commands::Commands(Device& device, Queue& queue, const std::function<void(Commands&)>& record)
    : Commands(device, queue) {
  record_again(record);
}

void Commands::record_again(const std::function<void(Commands&)>& record) {
  bound_pipeline_ = nullptr;
  bound_descriptors_ = nullptr;
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(api_.vkBeginCommandBuffer(buffer_, &info), "vkBeginCommandBuffer");
  record(*this);
  check(api_.vkEndCommandBuffer(buffer_), "vkEndCommandBuffer");
}

Commands::~Commands() {
  if (!api_.abandoned) {
    api_.vkFreeCommandBuffers(api_.device, pool_, 1, &buffer_);
  }
}

void Commands::run(std::span<const Dispatch> dispatches) {
  wait_for_all();
  dispatch_in_order(dispatches);
}

void Commands::run(std::span<const Dispatch> dispatches, const Stopwatch& stopwatch) {
  const auto stamp = [&](std::uint32_t query) {
    api_.vkCmdWriteTimestamp(buffer_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stopwatch.pool(), query);
  };
  const std::size_t per_lap = dispatches.size() / stopwatch.lap_count();
  api_.vkCmdResetQueryPool(buffer_, stopwatch.pool(), 0, stopwatch.lap_count() + 1);
  for (std::uint32_t lap = 0; lap < stopwatch.lap_count(); ++lap) {
    wait_for_all();
    if (lap == 0) {
      stamp(0);
    }
    dispatch_in_order(dispatches.subspan(lap * per_lap, per_lap));
    stamp(lap + 1);
  }
}

void Commands::copy(const Buffer& from, const Buffer& to, const VkBufferCopy& region) {
  wait_for_all();
  api_.vkCmdCopyBuffer(buffer_, from.get(), to.get(), 1, &region);
}

void Commands::fill(const Buffer& buffer, std::uint32_t word) {
  wait_for_all();
  api_.vkCmdFillBuffer(buffer_, buffer.get(), 0, VK_WHOLE_SIZE, word);
}

void Commands::fill_guard(const Buffer& buffer, std::uint32_t word) {
  wait_for_all();
  api_.vkCmdFillBuffer(buffer_, buffer.get(), buffer.guard_offset(), buffer.guard_bytes(), word);
}

void Commands::host_barrier() {
  barrier(kCompute | kTransfer, VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
          VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
}

void Commands::barrier(VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to,
                       VkAccessFlags accessed) {
  const VkMemoryBarrier memory{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = written, .dstAccessMask = accessed};
  api_.vkCmdPipelineBarrier(buffer_, from, to, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

void Commands::wait_for_all() {
  barrier(kCompute | kTransfer, VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
          kCompute | kTransfer, kShaderAccess | VK_ACCESS_UNIFORM_READ_BIT | kTransferAccess);
}

void Commands::dispatch_in_order(std::span<const Dispatch> dispatches) {
  for (const Dispatch& next : dispatches) {
    if (&next != dispatches.data()) {
      // A shader may take as a uniform buffer what the one before has written.
      const bool has_uniform = std::ranges::any_of(device_.pipelines().get(next.kernel).shader->bindings,
                                                   &spirv::Binding::uniform);
      barrier(kCompute, VK_ACCESS_SHADER_WRITE_BIT, kCompute,
              kShaderAccess | (has_uniform ? VK_ACCESS_UNIFORM_READ_BIT : VK_ACCESS_NONE));
    }
    dispatch(next);
  }
}

void Commands::dispatch(const Dispatch& dispatch) {
  if (dispatch.kernel.is_transfer()) {
    const VkBufferCopy whole{.size = dispatch.buffers[0]->bytes()};
    api_.vkCmdCopyBuffer(buffer_, dispatch.buffers[0]->get(), dispatch.buffers[1]->get(), 1, &whole);
    return;
  }
  const VkPhysicalDeviceLimits& limits = device_.adapter().limits();
  const auto& most = limits.maxComputeWorkGroupCount;
  const Pipeline& pipeline = device_.pipelines().get(dispatch.kernel);
  std::array<std::uint64_t, 3> grid{dispatch.groups, dispatch.depth[0], dispatch.depth[1]};
  if (pipeline.shader->module->folds_grid) {
    const Grid folded = grid_for(dispatch.groups, most[0]);
    grid = {folded.x, folded.y, 1};
  }
  for (std::size_t axis = 0; axis < grid.size(); ++axis) {
    require_within(grid.at(axis), "a workgroup count of", most[axis], "maxComputeWorkGroupCount");
  }

  if (std::exchange(bound_pipeline_, &pipeline) != &pipeline) {
    api_.vkCmdBindPipeline(buffer_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle.get());
  }
  const Layout& layout = *pipeline.layout;
  const Descriptors& descriptors = descriptors_
                                       .try_emplace({&layout, dispatch.buffers}, api_, layout,
                                                    ranges_of(dispatch, *pipeline.shader, limits))
                                       .first->second;
  if (const auto sets = descriptors.sets();
      std::exchange(bound_descriptors_, &descriptors) != &descriptors && !sets.empty()) {
    api_.vkCmdBindDescriptorSets(buffer_, VK_PIPELINE_BIND_POINT_COMPUTE, layout.get(), 0,
                                 static_cast<std::uint32_t>(sets.size()), sets.data(), 0, nullptr);
  }
  const auto& constants = dispatch.constants.bytes();
  if (const auto size =
          std::min(static_cast<std::uint32_t>(constants.size()), layout.signature().push_bytes)) {
    api_.vkCmdPushConstants(buffer_, layout.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, size, constants.data());
  }
  api_.vkCmdDispatch(buffer_, static_cast<std::uint32_t>(grid[0]), static_cast<std::uint32_t>(grid[1]),
                     static_cast<std::uint32_t>(grid[2]));
}

Grid grid_for(std::uint64_t groups, std::uint32_t widest) {
  const std::uint64_t rows = divide_up(groups, widest);
  return {static_cast<std::uint32_t>(divide_up(groups, rows)), static_cast<std::uint32_t>(rows)};
}

}  // namespace vkbench::gpu
