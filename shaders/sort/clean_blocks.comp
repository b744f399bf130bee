// The last pass of each doubling: sorts each block, which the merges have left bitonic.
// variants: TYPE=u32,u64,u32x2 LANES=shuffle,emulated,single
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"
#include "sort/block.glsl"

// With FUSED levels, this pass does the merges before it as well: a workgroup reads all 2^FUSED blocks of its span,
// and works out only its own. On a small input that is quicker than another dispatch, but it cannot be in place.
layout(constant_id = 3) const uint FUSED = 0;
const uint SPAN = BLOCK << FUSED;
const uint PAIRS = (1u << FUSED) + 1 >> 1;

layout(binding = 1) restrict readonly buffer Unmerged { key_t unmerged[]; };

key_t unmerged_key(uint i, bool whole) {
  return whole ? unmerged[i] : unmerged[min(i, padded - 1)] | key_t(i < padded ? 0 : ~0u);
}

key_t merged_key(uint first, uint i, bool whole) {
  key_t rivals[PAIRS];
  [[unroll]] for (uint pair = 0; pair < PAIRS; ++pair) {
    const uint block_first = first ^ pair * BLOCK;
    rivals[pair] = extreme(unmerged_key(block_first + i, whole), unmerged_key((block_first ^ SPAN - 1) - i, whole),
                           (first & SPAN / 2) != 0);
  }
  [[unroll]] for (uint level = 1; level < FUSED; ++level) {
    const uint bit = PAIRS >> level;
    [[unroll]] for (uint pair = 0; pair < PAIRS / 2; ++pair) {
      if (pair < bit) {
        rivals[pair] = extreme(rivals[pair], rivals[pair + bit], (first & bit * BLOCK) != 0);
      }
    }
  }
  return rivals[0];
}

void load_merged(uint first, bool whole) {
  [[unroll]] for (uint i = 0; i < KEYS; ++i) {
    keys[i] = merged_key(first, i * LOCAL_SIZE + thread(), whole);
  }
}

void main() {
  if (group_index() >= blocks) {
    return;
  }
  const uint first = first_of_block();
  if (FUSED == 0) {
    LOAD_COLUMNS(sorted, first, padded)
  } else if ((first | SPAN - 1) < padded) {
    load_merged(first, true);
  } else {
    load_merged(first, false);
  }
  merge_column(column_at(thread(), LOG_BLOCK, false), LOG_BLOCK, false);
  merge_shared(LOG_BLOCK - LOG_KEYS, false);
  store_block(first);
}
