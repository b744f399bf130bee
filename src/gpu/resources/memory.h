#pragma once

#include <cstdint>

#include "gpu/bringup/adapter.h"

namespace vkbench::gpu {

enum class Memory {
  kDevice,    // the fastest for kernels
  kUpload,    // written by the host
  kReadback,  // read by the host, and so cached if possible
  kCoherent,  // seen by the host with no flushing
};

/// The best type for `kind` among those whose bit is set in `allowed`. Throws Error if there is none.
std::uint32_t choose_memory_type(const VkPhysicalDeviceMemoryProperties& memory, std::uint32_t allowed,
                                 Memory kind);

/// The bytes of kDevice memory that this process can still allocate. Where the driver keeps no budget,
/// this is a share of the heap, whatever has been allocated.
std::uint64_t available_device_memory(const Adapter& adapter);

/// Throws Unsupported, naming the limit, unless a kernel can bind a buffer of this size.
void require_buffer_size(const Adapter& adapter, std::uint64_t bytes);

}  // namespace vkbench::gpu
