// One workgroup's part of a scan. Each subgroup has a contiguous stretch of the tile, which it reads as
// VECTORS rows of one vector to a lane. The buffers are padded to whole vectors.

#ifdef TYPE_f32
#define lane_t float
#define vector_t vec4
#define to_bits floatBitsToUint
#define from_bits uintBitsToFloat
#else
#define lane_t uint
#define vector_t uvec4
#define to_bits uint
#define from_bits uint
#endif

#include "common/lanes.glsl"
#include "common/subgroup_sums.glsl"

layout(constant_id = 2) const uint VECTORS = 1;  // for each invocation
layout(constant_id = 3) const bool EXCLUSIVE = false;

layout(binding = 0) restrict readonly buffer Input { vector_t input_vectors[]; };
layout(push_constant) uniform Constants {
  uint vectors;
  uint tiles;
};

vector_t rows[VECTORS];

uint vector_index(uint tile, uint row) { return ((tile * SUBGROUPS + subgroup()) * VECTORS + row) * LANES + lane(); }

vector_t load_vector(uint tile, uint row) {
  const uint i = vector_index(tile, row);
  return i < vectors ? input_vectors[i] : vector_t(0);
}

// The sum of a tile. It leaves `rows` alone.
lane_t reduce_tile(uint tile) {
  lane_t sum = lane_t(0);
  for (uint row = 0; row < VECTORS; ++row) {
    const vector_t v = load_vector(tile, row);
    sum += (v.x + v.y) + (v.z + v.w);
  }
  lane_t total;
  subgroups_sum_before(lanes_sum(sum), total);
  return total;
}

// Leaves the scan of the subgroup's stretch in `rows`, and returns the sum of the stretches before it.
lane_t scan_tile(uint tile, out lane_t total) {
  if (tile + 1 < tiles) {
    [[unroll]] for (uint row = 0; row < VECTORS; ++row) {
      rows[row] = input_vectors[vector_index(tile, row)];
    }
  } else {
    [[unroll]] for (uint row = 0; row < VECTORS; ++row) {
      rows[row] = load_vector(tile, row);
    }
  }
  lane_t earlier_rows = lane_t(0);
  [[unroll]] for (uint row = 0; row < VECTORS; ++row) {
    vector_t v = rows[row];
    v.y += v.x;
    v.z += v.y;
    v.w += v.z;
    lane_t row_sum;
    rows[row] = (EXCLUSIVE ? vector_t(0, v.xyz) : v) + (lanes_sum_before(v.w, row_sum) + earlier_rows);
    earlier_rows += row_sum;
  }
  return subgroups_sum_before(earlier_rows, total);
}

#ifndef REDUCE_ONLY
layout(binding = 1) restrict writeonly buffer Output { vector_t output_vectors[]; };

void store_tile(uint tile, lane_t prefix) {
  [[unroll]] for (uint row = 0; row < VECTORS; ++row) {
    const uint i = vector_index(tile, row);
    if (i < vectors) {
      output_vectors[i] = rows[row] + prefix;
    }
  }
}
#endif
