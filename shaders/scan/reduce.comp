// The way up of a multi-level scan: the sum of each tile.
// variants: TYPE=u32,f32 LANES=arithmetic,emulated,single
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"
#define REDUCE_ONLY
#include "scan/tile.glsl"

layout(binding = 1) restrict writeonly buffer Sums { lane_t tile_sums[]; };

void main() {
  // Backward, so that the tiles read last are still in the cache when the way down starts with them.
  if (group_index() >= tiles) {
    return;
  }
  const uint tile = tiles - 1 - group_index();
  const lane_t sum = reduce_tile(tile);
  if (thread() == 0) {
    tile_sums[tile] = sum;
  }
}
