// Counts the keys of each bin of each segment. The workgroup that finishes a segment last, and so has waited
// for none, lays out its buckets. If equal bins turn out uneven it picks splitters instead, for a second count.
// variants: TYPE=u32,u64,u32x2 LANES=shuffle,emulated,single
#version 450
#extension GL_GOOGLE_include_directive : require
#define BUCKETS_ACCESS coherent
#include "common/grid.glsl"
#include "hotsort/radix/common.glsl"
#include "hotsort/radix/digit.glsl"
#include "hotsort/radix/network.glsl"
#include "hotsort/radix/splitters.glsl"
#include "hotsort/radix/sample.glsl"
#include "hotsort/radix/partition.glsl"

const uint MOST_OVERSAMPLING = 32;

shared uint counts[BINS + SPARE_BINS];
shared bool is_last;
shared bool is_uneven;

void count_tiles() {
  [[unroll]] for (uint i = 0; i < OWN_BINS; ++i) {
    counts[min(own_bin(i), BINS)] = 0;
  }
  barrier();
  const uint first_tile = segment_start / TILE + group_index() % groups;
  [[dont_unroll]] for (uint tile = first_tile; tile <= segment_end / TILE; tile += groups) {
    if (thread() == 0) {
      tables[first_owner + tile + segment] = segment;
    }
    if (max(tile * TILE, segment_start) < segment_end) {
      load_tile(tile);
      [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
        atomicAdd(counts[item_bins[i]], 1);
      }
    }
  }
  barrier();
  [[unroll]] for (uint i = 0; i < OWN_BINS; ++i) {
    const uint bin = i * LOCAL_SIZE + thread();
    if (bin < bins && counts[bin] > 0) {
      atomicAdd(tables[first_count + counter(bin)], counts[bin]);
    }
  }
}

// The memory barriers put every workgroup's counts before its arrival, and the last arrival before reading them.
bool finishes_last() {
  memoryBarrierBuffer();
  barrier();
  if (thread() == 0) {
    is_last = atomicAdd(buckets[first_segment + segment].counted, 1) == groups - 1;
    is_uneven = false;
    memoryBarrierBuffer();
  }
  barrier();
  return is_last;
}

// Turns the counts into cursors, and leaves zeros for the next time.
void lay_out_buckets() {
  uint sizes[OWN_BINS];
  uint sum = 0;
  [[unroll]] for (uint i = 0; i < OWN_BINS; ++i) {
    sum += sizes[i] = own_bin(i) < bins ? tables[first_count + counter(own_bin(i))] : 0;
    if (sizes[i] > limit && !all_equal) {
      is_uneven = true;
    }
  }
  uint total;
  uint start = segment_start + group_sum_before(sum, total);
  const key_t high = key_of(buckets[first_segment + segment].high);
  [[unroll]] for (uint i = 0; i < OWN_BINS; ++i) {
    const uint bin = own_bin(i);
    if (bin >= bins) {
      break;
    }
    tables[first_count + counter(bin)] = 0;
    tables[first_cursor + counter(bin)] = start;
    buckets[child(bin)].start = start;
    buckets[child(bin)].end = start += sizes[i];
    if (!again) {
      key_t bin_low, bin_high;
      bounds_of(digit, bin, high, bin_low, bin_high);
      buckets[child(bin)].low = words_of(bin_low);
      buckets[child(bin)].high = words_of(bin_high);
    }
  }
}

void pick_splitters() {
  const uint parts = bins_for(segment_end - segment_start, wanted / 2);
  oversampling = min(1u << findMSB(TILE / parts), MOST_OVERSAMPLING);
  memoryBarrierBuffer();  // the bounds of the equal bins are about to be overwritten, by other invocations
  draw_sample(segment_start, segment_end - segment_start, parts * oversampling);
  [[dont_unroll]] for (uint part = thread() + 1; part < parts; part += LOCAL_SIZE) {
    const Splitter splitter = splitter_at(part * oversampling, parts * oversampling);
    buckets[child(part - 1)].high = words_of(splitter.key);
    buckets[child(part)].low = words_of(splitter.key);
    buckets[child(part)].ties = splitter.ties;
  }
  if (thread() == 0) {
    buckets[child(parts - 1)].high = buckets[first_segment + segment].high;
  }
}

void main() {
  segment = group_index() / groups;
  if (segment >= segments || (again && buckets[first_segment + segment].oversampling == 0)) {
    return;
  }
  load_segment(again);
  count_tiles();
  if (!finishes_last()) {
    return;
  }
  lay_out_buckets();
  if (is_uneven && !again) {
    pick_splitters();
  }
  if (thread() == 0) {
    buckets[first_segment + segment].counted = 0;
    buckets[first_segment + segment].bins = bins;
    buckets[first_segment + segment].oversampling = oversampling;
  }
}
