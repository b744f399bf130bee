#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <span>

#include "gpu/bringup/vulkan.h"
#include "gpu/resources/memory.h"
#include "support/arithmetic.h"

namespace vkbench::gpu {

class Commands;
class Device;

inline constexpr std::uint64_t kStagingBytes = 16U << 20U;
inline constexpr std::uint64_t kGuardBytes = 4096;

/// Handles the elements of an array from index `first` on. It must not use the device.
template <typename T>
using ChunkHandler = std::function<void(std::uint64_t first, std::span<T> chunk)>;

/// A storage buffer with an allocation of its own. Guard bytes follow it, which only an audit binds.
class Buffer {
 public:
  Buffer(Device& device, std::uint64_t bytes, Memory kind = Memory::kDevice);

  VkBuffer get() const { return buffer_.get(); }
  std::uint64_t bytes() const { return bytes_; }

  std::uint64_t guard_offset() const { return round_up(bytes_, 4); }

  /// Fewer than kGuardBytes where the device allows no larger allocation.
  std::uint64_t guard_bytes() const { return guard_bytes_; }

  /// Has `fill` produce the first `count` elements, a chunk at a time, so that the host never holds them all.
  template <typename T>
  void write(std::uint64_t count, const ChunkHandler<T>& fill) const {
    write_bytes(count * sizeof(T), kStagingBytes / sizeof(T) * sizeof(T), typed(fill));
  }

  /// Shows the first `count` elements to `visit`, a chunk at a time and in order.
  template <typename T>
  void read(std::uint64_t count, const ChunkHandler<const T>& visit) const {
    read_bytes(count * sizeof(T), kStagingBytes / sizeof(T) * sizeof(T), typed(visit));
  }

  /// Sets every 32-bit word.
  void fill(std::uint32_t word) const;

 private:
  template <typename T>
  static ChunkHandler<std::byte> typed(const ChunkHandler<T>& handler) {
    return [&handler](std::uint64_t offset, std::span<std::byte> chunk) {
      handler(offset / sizeof(T), {reinterpret_cast<T*>(chunk.data()), chunk.size() / sizeof(T)});
    };
  }

  void write_bytes(std::uint64_t bytes, std::uint64_t step, const ChunkHandler<std::byte>& fill) const;
  void read_bytes(std::uint64_t bytes, std::uint64_t step, const ChunkHandler<std::byte>& visit) const;

  /// Runs commands on another thread if `at_once`, and otherwise when they are awaited.
  std::future<void> start(bool at_once, const std::function<void(Commands&)>& record) const;
  VkMappedMemoryRange mapped_range(std::uint64_t bytes) const;

  Device* device_;
  std::uint64_t bytes_;
  std::uint64_t guard_bytes_;
  Memory kind_;
  std::shared_ptr<void> counted_;
  Handle<VkDeviceMemory> memory_;
  Handle<VkBuffer> buffer_;
  std::byte* mapped_ = nullptr;
};

/// The size of a flush or invalidation that covers the first `bytes` of a wholly mapped allocation.
VkDeviceSize aligned_range(std::uint64_t bytes, std::uint64_t allocated, std::uint64_t atom);

}  // namespace vkbench::gpu
