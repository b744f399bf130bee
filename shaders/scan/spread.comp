// The way down of a multi-level scan: each tile's scan, on top of the scanned sums of the level above.
// variants: TYPE=u32,f32 LANES=arithmetic,emulated,single
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"
#include "scan/tile.glsl"

layout(binding = 2) restrict readonly buffer Above { lane_t scanned_sums[]; };

void main() {
  const uint tile = group_index();
  if (tile >= tiles) {
    return;
  }
  const lane_t earlier_tiles = tile > 0 ? scanned_sums[tile - 1] : lane_t(0);
  lane_t total;
  const lane_t earlier_subgroups = scan_tile(tile, total);
  store_tile(tile, earlier_tiles + earlier_subgroups);
}
