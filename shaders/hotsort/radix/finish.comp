// The last pass: sorts each bucket where it lies. `source` is the same buffer as `target`, and quicker to read.
// variants: TYPE=u32,u64,u32x2 LANES=shuffle,emulated,single
#version 450
#extension GL_GOOGLE_include_directive : require
#define SORTS_IN_TARGET
#include "common/grid.glsl"
#include "hotsort/radix/common.glsl"
#include "hotsort/radix/digit.glsl"
#include "hotsort/radix/network.glsl"
#include "hotsort/radix/bucket.glsl"

layout(binding = 2) restrict readonly buffer Buckets { Bucket buckets[]; };

void sort_bucket(Bucket bucket) {
  const uint size = bucket.low == bucket.high && !WRITES_PAIRS ? 0 : bucket.end - bucket.start;
  // What is too large goes through sort_items as nothing, so that its shuffles are in no branch.
  const uint count = size <= TILE ? size : 0;
  const uint last = max(bucket.start + count, 1) - 1;
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    items[i] = source[min(bucket.start + item_place(i), last)];
  }
  clear_bins();
  barrier();
  if (!sort_items(bucket.start, count, key_of(bucket.low), key_of(bucket.high)) || size > TILE) {
    sort_by_network(bucket.start, size);
  }
}

// There are groups enough for evenly spread keys, and they go round again for any further buckets.
void main() {
  const uint segment = group_index() / groups;
  if (segment >= segments) {
    return;
  }
  const uint bins = buckets[first_segment + segment].bins;
  [[dont_unroll]] for (uint round = 0; round < stride; round += groups) {
    const uint bin = round + group_index() % groups;
    // Read without waiting to know that it exists.
    const Bucket bucket = buckets[first_bucket + segment * stride + min(bin, stride - 1)];
    if (bin >= bins) {
      return;
    }
    sort_bucket(bucket);
    if (bin + groups >= bins) {
      return;
    }
    barrier();  // shared memory is free again
  }
}
