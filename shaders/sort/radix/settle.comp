// The third dispatch of a level. From the counts, a workgroup for each segment works out where its buckets belong in
// the output. Then all workgroups scatter again the segments that ran out of room, into buckets of the exact size.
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

struct Extent {
  uint offset;  // within the segment
  uint ties;
  uint size;
};

// Ties are counted for the last of several equal splitters. They share the run out, so that many workgroups fill it.
uint share_of_ties(Bucket segment, uint bin) {
  const uint twins = buckets[segment.first_child + bin].twins;
  const uint before = twins & 0xffff;
  const uint after = twins >> 16;
  return (counters[counter(segment, TIED, bin + after)] + before) / (before + after + 1);
}

// Of this invocation's bin. There must be a barrier between two calls.
Extent extent_in(Bucket segment) {
  Extent extent = Extent(0, 0, 0);
  if (thread() < segment.bins) {
    extent.size = counters[counter(segment, KEPT, thread())];
    extent.ties = PAIRS ? 0 : share_of_ties(segment, thread());
  }
  uint total;
  extent.offset = group_sum_before(extent.ties + extent.size, total);
  return extent;
}

uint exact_place(Bucket segment, Extent extent) { return segment.region + extent.offset + extent.ties; }

void settle_buckets(Bucket segment) {
  const bool is_exact = p.room == 0 || (segment.bins > 0 && counters[counter(segment, OVERFLOWED, 0)] != 0);
  const Extent extent = extent_in(segment);
  if (thread() < segment.bins) {
    const uint child = segment.first_child + thread();
    buckets[child].start = segment.start + segment.ties + extent.offset;
    buckets[child].ties = extent.ties;
    buckets[child].size = extent.size;
    buckets[child].first = is_exact ? exact_place(segment, extent) : segment.region + thread() * segment.room;
  }
}

void scatter_exactly(Tile tile, Bucket segment) {
  load_tile(tile);
  barrier();  // shared memory is free again
  const uint first = exact_place(segment, extent_in(segment));
  prepare_bins(segment);
  count_items(tile, segment);
  const uint earlier = claim_room(segment, REDONE);
  lay_out_runs();
  stage_items();
  aim_run(first + earlier);
  barrier();
  write_runs();
}

void main() {
  const Level level = levels[p.level];
  Bucket segment = buckets[min(p.first_segment + group_index(), p.first_bucket - 1)];
  // A workgroup with no segment goes through the motions, so that its shuffles are in no branch.
  if (group_index() >= segment_count() || segment.size == 0) {
    segment.bins = 0;
  }
  settle_buckets(segment);
  if (group_index() == 0 && thread() == 0) {
    ++seed;
  }
  const uint tile_count = p.room == 0 ? level.tiles : level.to_redo;
  [[dont_unroll]] for (uint done = group_index();; done += p.groups) {
    if (done >= tile_count || group_index() >= p.groups) {
      return;
    }
    // After a counting pass it goes backward, to begin with the keys that are still in the cache.
    const Tile tile = tile_at(p.room == 0 ? tile_count - 1 - done : tiles[p.first_tile + done].to_redo);
    scatter_exactly(tile, buckets[tile.segment]);
  }
}
