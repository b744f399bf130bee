// A scan that reads and writes each element once. It builds its sums from shuffles: NVIDIA's 580
// driver miscompiles subgroupAdd on integers in this kernel.
// variants: TYPE=u32,f32 LANES=shuffle,emulated,single
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"
#include "scan/tile.glsl"
#include "scan/look_back.glsl"

void main() {
  if (group_index() >= tiles) {
    return;
  }
  uint launch = 0;
  const uint tile = tiles > 1 ? claim_tile(launch) : 0;
  lane_t total;
  const lane_t earlier_subgroups = scan_tile(tile, total);
  if (tile > 0) {
    publish(tile, launch, TILE_SUM, total);
  }
  const lane_t earlier_tiles = look_back(tile, launch);
  publish(tile, launch, PREFIX_SUM, earlier_tiles + total);
  store_tile(tile, earlier_tiles + earlier_subgroups);
}
