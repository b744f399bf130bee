// The first pass: sorts each block of the input.
// variants: TYPE=u32,u64,u32x2 LANES=shuffle,emulated,single
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"
#include "sort/block.glsl"

layout(constant_id = 3) const bool IN_PLACE = false;

layout(binding = 1) restrict readonly buffer Input { key_t unsorted[]; };

void main() {
  if (group_index() >= blocks) {
    return;
  }
  const uint first = first_of_block();
  if (IN_PLACE) {
    LOAD_COLUMNS(sorted, first, count)
  } else {
    LOAD_COLUMNS(unsorted, first, count)
  }
  sort_slab();
  [[dont_unroll]] for (uint log_span = LOG_SLAB + 1; log_span <= LOG_BLOCK; ++log_span) {
    share_slab();
    merge_shared(log_span, true);
  }
  store_block(first);
}
