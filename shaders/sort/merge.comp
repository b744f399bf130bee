// Several levels of a merge wider than a block, in registers. These compare whole slabs, straight or reversed,
// and a slab reversed in slab order is reversed in sorted order too, so the order within slabs does not matter.
// variants: TYPE=u32,u64,u32x2
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"
#include "sort/key.glsl"
#include "sort/registers.glsl"

layout(constant_id = 1) const uint LEVELS = 1;
layout(constant_id = 3) const bool FLIP = false;

layout(binding = 0) restrict buffer Sorted { key_t sorted[]; };
layout(push_constant) uniform Constants {
  uint padded;
  uint columns;
  uint log_span;
  bool backward;
};

void merge_column(Column column, bool whole) {
  [[unroll]] for (uint i = 0; i < KEYS; ++i) {
    keys[i] = whole || place(column, i) < padded ? sorted[place(column, i)] : PADDING;
  }
  merge_registers(LEVELS, FLIP);
  [[unroll]] for (uint i = 0; i < KEYS; ++i) {
    if (whole || place(column, i) < padded) {
      sorted[place(column, i)] = keys[i];
    }
  }
}

void main() {
  const uint index = group_index() * LOCAL_SIZE + thread();
  if (index >= columns) {
    return;
  }
  const Column column = column_at(backward ? columns - 1 - index : index, log_span, FLIP);
  // Two copies of the code, since only the last span needs bounds checks.
  if (place(column, KEYS - 1) < padded) {
    merge_column(column, true);
  } else {
    merge_column(column, false);
  }
}
