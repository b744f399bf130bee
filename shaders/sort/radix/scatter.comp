// The second dispatch of a level. Each workgroup sends a tile to its buckets, in the hope that they have room.
// Whether or not they do, it leaves exact counts. So with no room at all, this is a counting pass.
// variants: COMPARE=words,int64 LANES=shuffle,emulated,single
#version 450
#extension GL_GOOGLE_include_directive : require
#define TABLES_ACCESS
#define WRITES_SIDE
#include "common/grid.glsl"
#include "sort/radix/record.glsl"
#include "sort/radix/arrays.glsl"
#include "sort/radix/tables.glsl"
#include "sort/radix/tile.glsl"

shared bool overflows;

void report_overflow(Bucket segment) {
  if (thread() == 0) {
    atomicOr(counters[counter(segment, OVERFLOWED, 0)], 1);
    atomicOr(levels[p.level].overflowed, 1);
  }
}

void main() {
  const Tile tile = tiles[p.first_tile + min(group_index(), p.groups - 1)];
  if (group_index() >= levels[p.level].tiles) {
    return;
  }
  const Bucket segment = buckets[tile.segment];
  load_tile(tile);
  if (thread() == 0) {
    overflows = false;
  }
  prepare_bins(segment);
  count_items(tile, segment);
  const uint earlier = claim_room(segment, KEPT);
  if (own_ties > 0) {
    atomicAdd(counters[counter(segment, TIED, thread())], own_ties);
  }
  if (p.room == 0) {
    return;
  }
  lay_out_runs();
  stage_items();
  // Only now is the answer of the atomic needed.
  aim_run(segment.region + thread() * segment.room + earlier);
  if (earlier + own_size > segment.room) {
    overflows = true;
  }
  barrier();
  if (overflows) {
    report_overflow(segment);
  } else {
    write_runs();
  }
}
