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

const uint NOT_LISTED = ~0u;

shared bool overflows;
shared uint first_listed;

// The first workgroup to overflow in a segment lists all of the segment's tiles.
void ask_for_second_scatter(Tile tile, Bucket segment) {
  const uint count = (segment.size - 1) / CAPACITY + 1;
  if (thread() == 0) {
    const bool is_first = atomicOr(counters[counter(segment, OVERFLOWED, 0)], 1) == 0;
    first_listed = is_first ? atomicAdd(levels[p.level].to_redo, count) : NOT_LISTED;
  }
  barrier();
  const uint first = group_index() - (tile.first - segment.first) / CAPACITY;
  [[dont_unroll]] for (uint i = thread(); first_listed != NOT_LISTED && i < count; i += LOCAL_SIZE) {
    tiles[p.first_tile + first_listed + i].to_redo = first + i;
  }
}

void main() {
  const Tile tile = tile_at(min(group_index(), p.groups - 1));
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
    ask_for_second_scatter(tile, segment);
  } else {
    write_runs();
  }
}
