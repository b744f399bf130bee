// The host's side of shaders/bandwidth/stream.comp.
#pragma once

#include <cstdint>
#include <string>

#include "gpu/pipelines/kernel.h"
#include "gpu/resources/buffer.h"
#include "support/arithmetic.h"

namespace vkbench {

struct StreamShape {
  std::uint32_t local_size = 128;
  std::uint32_t vectors = 1;
  std::uint32_t repeats = 1;

  std::uint64_t tile_bytes() const { return std::uint64_t{16} * local_size * vectors; }
};

/// `move` is "read", "write" or "copy", of all the whole vectors in `source`. A read leaves each tile's sum
/// in `target`.
inline gpu::Dispatch stream_dispatch(const std::string& move, const gpu::Buffer& source,
                                     const gpu::Buffer& target, const StreamShape& shape = {}) {
  struct Constants {
    std::uint32_t vectors, tiles, repeats;
  };
  const std::uint64_t tiles = divide_up(source.bytes(), shape.tile_bytes());
  return {{"bandwidth/stream." + move, shape.local_size, {shape.vectors}, move == "read" ? 4U : 0U},
          tiles * shape.repeats,
          Constants{static_cast<std::uint32_t>(source.bytes() / 16), static_cast<std::uint32_t>(tiles),
                    shape.repeats},
          {&source, &target}};
}

}  // namespace vkbench
