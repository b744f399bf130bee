// Reads a table in shared memory over and over, without bank conflicts.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"

const uint VECTORS = 1024;  // 16 KiB, which every device has
const uint LOADS = 8;       // in each step

layout(binding = 0) restrict readonly buffer Source { uvec4 source[]; };
layout(binding = 1) restrict writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Constants {
  uint steps;
  uint groups;
};

shared uvec4 table[VECTORS];

void main() {
  if (group_index() >= groups) {
    return;
  }
  for (uint i = thread(); i < VECTORS; i += LOCAL_SIZE) {
    table[i] = source[i];
  }
  barrier();
  uvec4 sum = uvec4(0);
  for (uint step = 0; step < steps; ++step) {
    // The place moves by an odd amount, so no load is the same as one nearby.
    const uint first = (thread() + 33 * step) % (VECTORS / 2);
    [[unroll]] for (uint load = 0; load < LOADS; ++load) {
      sum += table[first + load * (VECTORS / 2 / LOADS)];
    }
  }
  sums[group_index() * LOCAL_SIZE + thread()] = sum.x + sum.y + sum.z + sum.w;
}
