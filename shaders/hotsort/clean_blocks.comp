// The last pass of each doubling: sorts each block, which the merges have left bitonic.
// variants: TYPE=u32,u64,u32x2 LANES=shuffle,emulated,single
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"
#include "hotsort/block.glsl"

void main() {
  if (group_index() >= blocks) {
    return;
  }
  const uint first = first_of_block();
  LOAD_COLUMNS(sorted, first, padded)
  merge_column(column_at(thread(), LOG_BLOCK, false), LOG_BLOCK, false);
  merge_shared(LOG_BLOCK - LOG_KEYS, false);
  store_block(first);
}
