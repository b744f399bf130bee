// The whole sort of a small input in one dispatch. Every workgroup draws the same sample, reads all of the keys, and
// sorts those between its own two splitters. That costs less than the dispatches of a level.
// variants: COMPARE=words,int64 LANES=shuffle,emulated,single
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"
#include "sort/radix/record.glsl"
#include "sort/radix/arrays.glsl"
#include "sort/radix/range.glsl"

// The number of groups is a power of two, up to LEAVES.
Range own_range(uint size) {
  clear_guesses();
  key_t knot;
  plant_knots(load(drawn_place(thread(), LOCAL_SIZE, size, 0)).key, knot);
  barrier();
  const uint step = LEAVES / p.groups;
  const bool bounded = group_index() + 1 < p.groups;
  const uint low = LEAVES + group_index() * step;
  return Range(node_key(low), node_key(bounded ? low + step : low), bounded);
}

void main() {
  const uint size = p.wanted;
  sort_range(0, size, 0, size <= CAPACITY ? ALL_KEYS : own_range(size), 0);
}
