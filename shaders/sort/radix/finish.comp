// The last dispatch: a workgroup sorts each bucket of the last level into the output.
// variants: COMPARE=words,int64 LANES=shuffle,emulated,single
#version 450
#extension GL_GOOGLE_include_directive : require
#define TABLES_ACCESS readonly
#include "common/grid.glsl"
#include "sort/radix/record.glsl"
#include "sort/radix/arrays.glsl"
#include "sort/radix/tables.glsl"
#include "sort/radix/range.glsl"

void main() {
  if (group_index() >= p.groups) {
    return;
  }
  // Backward, to begin with the keys that the scatter has left in the cache.
  const uint index = p.groups - 1 - group_index();
  const Bucket bucket = buckets[p.first_bucket + index];
  if (index >= levels[p.level].buckets) {
    return;
  }
  fill(bucket.start, bucket.ties, bucket.splitter);
  if (bucket.size == 0) {
    return;
  }
  sort_range(bucket.first, bucket.size, bucket.start + bucket.ties, ALL_KEYS, seed + bucket.start);
}
