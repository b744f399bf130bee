// Moves one tile of a segment's keys to their buckets. It is put in order of bins in shared memory first, so that
// the writes to each bucket are consecutive. Tiles claim their room with atomics, in no particular order.
// variants: TYPE=u32,u64,u32x2 LANES=shuffle,emulated,single
#version 450
#extension GL_GOOGLE_include_directive : require
#define BUCKETS_ACCESS readonly
#include "common/grid.glsl"
#include "hotsort/radix/common.glsl"
#include "hotsort/radix/digit.glsl"
#include "hotsort/radix/splitters.glsl"
#include "hotsort/radix/partition.glsl"

shared uint starts[BINS + SPARE_BINS];  // each bin's tally, and then its first place in the tile
shared uint offsets[BINS];              // from a place in the tile to one in the target

void clear_bins() {
  [[unroll]] for (uint i = 0; i < OWN_BINS; ++i) {
    starts[min(own_bin(i), BINS)] = min(own_bin(i), BINS);
  }
  if (thread() < SPARE_BINS) {
    starts[BINS + thread()] = BINS + thread();
  }
}

// Puts above each of `item_bins` the key's rank in that bin.
void rank_items() {
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    item_bins[i] = atomicAdd(starts[item_bins[i]], tally_step(item_bins[i]));
  }
  barrier();
}

void stage_items() {
  uint counts[OWN_BINS];
  uint rooms[OWN_BINS];
  uint sum = 0;
  [[unroll]] for (uint i = 0; i < OWN_BINS; ++i) {
    counts[i] = own_bin(i) < bins ? starts[own_bin(i)] >> 16 : 0;
    rooms[i] = counts[i] > 0 ? atomicAdd(tables[first_cursor + counter(own_bin(i))], counts[i]) : 0;
    sum += counts[i];
  }
  uint total;
  uint start = group_sum_before(sum, total);
  [[unroll]] for (uint i = 0; i < OWN_BINS; ++i) {
    if (own_bin(i) < bins) {
      starts[own_bin(i)] = start;
    }
    start += counts[i];
  }
  // Keys from outside the segment are all dropped on one place past the tile.
  if (thread() < SPARE_BINS) {
    starts[BINS + thread()] = TILE;
  }
  barrier();
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    staged[starts[item_bins[i] & 0xffff] + (item_bins[i] >> 16)] = items[i];
  }
  // Only now is the answer of the atomics needed.
  [[unroll]] for (uint i = 0; i < OWN_BINS; ++i) {
    if (own_bin(i) < bins) {
      offsets[own_bin(i)] = rooms[i] - starts[own_bin(i)];
    }
  }
  barrier();
}

void write_by_digit(uint size) {
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    const uint place = i * LOCAL_SIZE + thread();
    if (size == TILE || place < size) {
      target[offsets[bin_of(digit, staged[place])] + place] = staged[place];
    }
  }
}

// Splitters share equal keys out among bins, so a key alone does not tell its bin.
void write_by_bin(uint size) {
  const uint WRITERS = 16;
  for (uint bin = thread() / WRITERS; bin < bins; bin += LOCAL_SIZE / WRITERS) {
    const uint end = bin + 1 < bins ? starts[bin + 1] : size;
    for (uint place = starts[bin] + thread() % WRITERS; place < end; place += WRITERS) {
      target[offsets[bin] + place] = staged[place];
    }
  }
}

// There are `groups` workgroups in all: one for each whole TILE of keys, and one more for each segment.
void main() {
  if (group_index() >= groups) {
    return;
  }
  // Backward, to begin with the keys that the count has left in the cache.
  const uint slot = groups - 1 - group_index();
  segment = segments > 1 ? tables[first_owner + slot] : 0;
  const uint tile = slot - segment;
  clear_bins();
  load_segment(true);
  const uint size = min((tile + 1) * TILE, segment_end) - max(tile * TILE, segment_start);
  if (size == 0) {
    return;
  }
  barrier();
  load_tile(tile);
  rank_items();
  stage_items();
  if (oversampling > 0) {
    write_by_bin(size);
  } else if (size == TILE) {
    write_by_digit(TILE);  // a copy with no checks
  } else {
    write_by_digit(size);
  }
}
