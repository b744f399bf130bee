#include "gpu/resources/buffer.h"

#include <algorithm>

#include "gpu/device.h"
#include "gpu/submission/commands.h"
#include "support/arithmetic.h"

namespace vkbench::gpu {
namespace {

void finish(std::future<void>& started) {
  if (started.valid()) {
    started.get();
  }
}

std::uint64_t guard_after(const Adapter& adapter, std::uint64_t bytes) {
  std::uint64_t limit = adapter.maintenance.maxMemoryAllocationSize;
  if (adapter.has(Feature::kMaintenance4)) {
    limit = std::min<std::uint64_t>(limit, adapter.maintenance4.maxBufferSize);
  }
  return std::min(kGuardBytes, limit - std::min(bytes, limit)) / 4 * 4;
}

}  // namespace

Buffer::Buffer(Device& device, std::uint64_t bytes, Memory kind)
    : device_(&device),
      bytes_(bytes),
      guard_bytes_(guard_after(device.adapter(), guard_offset())),
      kind_(kind) {
  require_buffer_size(device.adapter(), bytes);
  if (device.rehearsing()) {
    return;
  }
  Api& api = device.api();
  const std::vector<std::uint32_t> families = device.families_in_use();
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = guard_offset() + guard_bytes_,
      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
               VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
      .sharingMode = families.size() > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
      .queueFamilyIndexCount = static_cast<std::uint32_t>(families.size()),
      .pQueueFamilyIndices = families.data()};
  buffer_ = {api, "vkCreateBuffer", api.vkCreateBuffer, info, api.vkDestroyBuffer};

  VkMemoryRequirements needs{};
  api.vkGetBufferMemoryRequirements(api.device, get(), &needs);
  const VkMemoryAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .allocationSize = needs.size,
      .memoryTypeIndex = choose_memory_type(device.adapter().memory, needs.memoryTypeBits, kind)};
  const VkPhysicalDeviceMemoryProperties& memory = device.adapter().memory;
  require_within(needs.size, "an allocation size of",
                 memory.memoryHeaps[memory.memoryTypes[allocation.memoryTypeIndex].heapIndex].size,
                 "heap size");
  counted_ = device.count_allocation();
  memory_ = {api, "vkAllocateMemory", api.vkAllocateMemory, allocation, api.vkFreeMemory};
  check(api.vkBindBufferMemory(api.device, get(), memory_.get(), 0), "vkBindBufferMemory");
  if (kind != Memory::kDevice) {
    void* address = nullptr;
    check(api.vkMapMemory(api.device, memory_.get(), 0, VK_WHOLE_SIZE, 0, &address), "vkMapMemory");
    mapped_ = static_cast<std::byte*>(address);
  }
}

void Buffer::fill(std::uint32_t word) const {
  if (!device_->rehearsing()) {
    device_->run([&](Commands& commands) { commands.fill(*this, word); });
  }
}

// A buffer that the host can see is its own staging. Flushing and invalidating do nothing on coherent memory,
// so they are done whatever the type. Two staging buffers take turns: while the handler has one, another
// thread copies the other.

void Buffer::write_bytes(std::uint64_t bytes, std::uint64_t step, const ChunkHandler<std::byte>& fill) const {
  if (device_->rehearsing()) {
    return;
  }
  const Api& api = device_->api();
  if (mapped_ != nullptr) {
    step = bytes;
    // A fence alone leaves the device's writes in its caches, from where they could land on top of these.
    device_->run([](Commands& commands) { commands.host_barrier(); });
  }
  std::future<void> copied;
  for (std::uint64_t offset = 0; offset < bytes; offset += step) {
    const Buffer& staging = mapped_ != nullptr ? *this : device_->staging(Memory::kUpload, offset / step);
    const std::uint64_t size = std::min(step, bytes - offset);
    fill(offset, {staging.mapped_, static_cast<std::size_t>(size)});
    const VkMappedMemoryRange range = staging.mapped_range(size);
    check(api.vkFlushMappedMemoryRanges(api.device, 1, &range), "vkFlushMappedMemoryRanges");
    finish(copied);
    if (mapped_ == nullptr) {
      copied = start(bytes > step, [this, &staging, offset, size](Commands& commands) {
        commands.copy(staging, *this, {.srcOffset = 0, .dstOffset = offset, .size = size});
      });
    }
  }
  finish(copied);
}

void Buffer::read_bytes(std::uint64_t bytes, std::uint64_t step, const ChunkHandler<std::byte>& visit) const {
  const Api& api = device_->api();
  // Memory that the host does not cache is quicker to copy than to read.
  const bool direct = kind_ == Memory::kReadback;
  step = direct ? bytes : step;
  const auto staging_of = [&](std::uint64_t offset) -> const Buffer& {
    return direct ? *this : device_->staging(Memory::kReadback, offset / step);
  };
  const auto fetch = [&](std::uint64_t offset) {
    return start(offset > 0, [=, this, &staging = staging_of(offset)](Commands& commands) {
      if (!direct) {
        commands.copy(*this, staging,
                      {.srcOffset = offset, .dstOffset = 0, .size = std::min(step, bytes - offset)});
      }
      commands.host_barrier();
    });
  };
  std::future<void> copied = bytes > 0 ? fetch(0) : std::future<void>();
  for (std::uint64_t offset = 0; offset < bytes; offset += step) {
    finish(copied);
    const Buffer& staging = staging_of(offset);
    const std::uint64_t size = std::min(step, bytes - offset);
    const VkMappedMemoryRange range = staging.mapped_range(size);
    check(api.vkInvalidateMappedMemoryRanges(api.device, 1, &range), "vkInvalidateMappedMemoryRanges");
    if (offset + step < bytes) {
      copied = fetch(offset + step);
    }
    visit(offset, {staging.mapped_, static_cast<std::size_t>(size)});
  }
}

std::future<void> Buffer::start(bool at_once, const std::function<void(Commands&)>& record) const {
  return std::async(at_once ? std::launch::async : std::launch::deferred,
                    [this, record] { device_->run(record); });
}

VkMappedMemoryRange Buffer::mapped_range(std::uint64_t bytes) const {
  return {.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
          .memory = memory_.get(),
          .size = aligned_range(bytes, bytes_, device_->adapter().limits().nonCoherentAtomSize)};
}

VkDeviceSize aligned_range(std::uint64_t bytes, std::uint64_t allocated, std::uint64_t atom) {
  const std::uint64_t rounded = round_up(bytes, atom);
  return rounded > allocated ? VK_WHOLE_SIZE : rounded;
}

}  // namespace vkbench::gpu
