// The first dispatch of a level. For each segment, a workgroup sorts a random sample and takes evenly spaced keys of
// it as splitters. It claims buckets, room for their keys, and tiles for the scatter.
// variants: COMPARE=words,int64 LANES=shuffle,emulated,single
#version 450
#extension GL_GOOGLE_include_directive : require
#define TABLES_ACCESS
#include "common/grid.glsl"
#include "sort/radix/record.glsl"
#include "sort/radix/arrays.glsl"
#include "sort/radix/tables.glsl"
#include "sort/radix/block.glsl"

shared Level claimed;

void claim(uint tile_count, uint bins, uint keys) {
  // The first level has one segment, so nothing else is claiming yet.
  for (uint level = 0; p.level == 0 && level < MOST_LEVELS; ++level) {
    levels[level] = level == 0 ? Level(tile_count, bins, keys, 0) : Level(0, 0, 0, 0);
  }
  claimed = p.level == 0 ? Level(0, 0, 0, 0)
                         : Level(atomicAdd(levels[p.level].tiles, tile_count), atomicAdd(levels[p.level].buckets, bins),
                                 atomicAdd(levels[p.level].keys, keys), 0);
}

// Fills `items`, and returns a probe.
key_t draw_sample(Bucket segment, uint samples) {
  const uint salt = scramble(seed + segment.start);
  if (holds_items(samples)) {
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
      const uint draw = min(item_place(i), samples - 1);
      items[i] = load(segment.first + drawn_place(draw, samples, segment.size, salt));
    }
  }
  const uint draw = drawn_place(thread(), LOCAL_SIZE, samples, ~salt);
  return load(segment.first + drawn_place(draw, samples, segment.size, salt)).key;
}

key_t splitter_of(uint bin, uint oversampling) { return bin == 0 ? key_t(0) : staged_key(bin * oversampling); }

// How many of the `most` splitters on one side of a bin's equal it.
uint count_twins(uint bin, int side, uint most, uint oversampling) {
  const key_t splitter = splitter_of(bin, oversampling);
  if (PAIRS || most == 0 || splitter_of(bin + side, oversampling) != splitter) {
    return 0;
  }
  uint twins = 0;
  [[dont_unroll]] for (uint step = 1u << findMSB(most); step > 0; step /= 2) {
    const uint further = min(twins + step, most);
    twins = splitter_of(bin + side * further, oversampling) == splitter ? further : twins;
  }
  return twins;
}

void write_buckets(Bucket segment, uint oversampling) {
  [[dont_unroll]] for (uint bin = thread(); bin < segment.bins; bin += LOCAL_SIZE) {
    buckets[segment.first_child + bin].splitter = splitter_of(bin, oversampling);
    buckets[segment.first_child + bin].twins =
        count_twins(bin, -1, bin, oversampling) | count_twins(bin, 1, segment.bins - 1 - bin, oversampling) << 16;
    [[unroll]] for (uint kind = 0; kind < COUNTER_KINDS; ++kind) {
      counters[counter(segment, kind, bin)] = 0;
    }
  }
}

void write_tiles(Bucket segment, uint self, uint tile_count) {
  [[dont_unroll]] for (uint tile = thread(); tile < tile_count; tile += LOCAL_SIZE) {
    const uint done = tile * p.tile_size;
    tiles[p.first_tile + claimed.tiles + tile] =
        Tile(segment.first + done, min(segment.size - done, p.tile_size), self, 0);
  }
}

void main() {
  const uint self = p.first_segment + group_index();
  Bucket segment = buckets[min(self, p.first_bucket - 1)];
  if (group_index() >= segment_count()) {
    return;
  }
  fill(segment.start, segment.ties, segment.splitter);
  if (segment.size == 0) {
    return;
  }
  segment.bins = min((segment.size - 1) / p.wanted + 1, p.most_bins);
  segment.room = (segment.size / segment.bins / 16 + 1) * p.room + 31 & ~31u;
  const uint tile_count = (segment.size - 1) / p.tile_size + 1;
  const uint oversampling = min(CAPACITY / segment.bins, p.oversampling);
  const key_t probe = draw_sample(segment, segment.bins * oversampling);
  if (thread() == 0) {
    claim(tile_count, segment.bins, segment.bins * segment.room);
  }
  sort_block(segment.bins * oversampling, probe);

  segment.first_child = p.first_bucket + claimed.buckets;
  write_buckets(segment, oversampling);
  write_tiles(segment, self, tile_count);
  if (thread() == 0) {
    buckets[self].first_child = segment.first_child;
    buckets[self].bins = segment.bins;
    buckets[self].room = segment.room;
    // Keys that are counted first lie as they will in the output, which can then be one of their two buffers.
    buckets[self].region = p.room > 0 ? claimed.keys : segment.start + segment.ties;
  }
}
