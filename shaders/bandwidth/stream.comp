// Reads, writes or copies a buffer, several times over. The buffers are padded to whole vectors.
// variants: MOVE=read,write,copy
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"

layout(constant_id = 1) const uint VECTORS = 1;  // for each invocation

layout(binding = 0) restrict readonly buffer Source { uvec4 source[]; };
layout(push_constant) uniform Constants {
  uint vectors;
  uint tiles;
  uint repeats;
};

#ifdef MOVE_read
layout(binding = 1) restrict writeonly buffer Sums { uint tile_sums[]; };
shared uint tile_sum;
#else
layout(binding = 1) restrict writeonly buffer Target { uvec4 target[]; };
#endif

// Cheap, and nothing that memory compression could use.
uvec4 pattern(uint i) {
  const uvec4 x = (4 * i + uvec4(1, 2, 3, 4)) * 0x9e3779b1u;
  return x * (x >> 15 | 1u);
}

void main() {
  if (group_index() >= tiles * repeats) {
    return;
  }
  const uint tile = repeats > 1 ? group_index() % tiles : group_index();
  const uint first = tile * LOCAL_SIZE * VECTORS + thread();
  // All loads come before any store, so that they are in flight together.
  uvec4 values[VECTORS];
  [[unroll]] for (uint v = 0; v < VECTORS; ++v) {
    const uint i = first + v * LOCAL_SIZE;
#ifdef MOVE_write
    values[v] = pattern(i);
#else
    values[v] = i < vectors ? source[i] : uvec4(0);
#endif
  }
#ifdef MOVE_read
  if (thread() == 0) {
    tile_sum = 0;
  }
  barrier();
  uint sum = 0;
  [[unroll]] for (uint v = 0; v < VECTORS; ++v) {
    sum += values[v].x + values[v].y + values[v].z + values[v].w;
  }
  atomicAdd(tile_sum, sum);
  barrier();
  if (thread() == 0) {
    tile_sums[tile] = tile_sum;
  }
#else
  [[unroll]] for (uint v = 0; v < VECTORS; ++v) {
    if (first + v * LOCAL_SIZE < vectors) {
      target[first + v * LOCAL_SIZE] = values[v];
    }
  }
#endif
}
