// The host's side of shaders/bandwidth/stream.comp.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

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

enum class Move { kRead, kWrite, kCopy };

/// Moves all the whole vectors in `source`. A read leaves each tile's sum in `target`.
inline gpu::Dispatch stream_dispatch(Move move, const gpu::Buffer& source, const gpu::Buffer& target,
                                     const StreamShape& shape = {}) {
  struct Constants {
    std::uint32_t vectors, tiles, repeats;
  };
  constexpr std::array kShaders{"bandwidth/stream.read", "bandwidth/stream.write", "bandwidth/stream.copy"};
  const std::uint64_t tiles = divide_up(source.bytes(), shape.tile_bytes());
  return {.kernel = {.shader = kShaders.at(std::to_underlying(move)),
                     .local_size = shape.local_size,
                     .constants = {shape.vectors},
                     .shared_bytes = move == Move::kRead ? 4U : 0U},
          .groups = tiles * shape.repeats,
          .constants = Constants{.vectors = static_cast<std::uint32_t>(source.bytes() / 16),
                                 .tiles = static_cast<std::uint32_t>(tiles),
                                 .repeats = shape.repeats},
          .buffers = {&source, &target}};
}

}  // namespace vkbench
