// y = a * x + y. The buffers are padded to whole vectors.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"

layout(constant_id = 1) const uint VECTORS = 1;  // for each invocation

layout(binding = 0) restrict buffer Y { vec4 y[]; };
layout(binding = 1) restrict readonly buffer X { vec4 x[]; };
layout(push_constant) uniform Constants {
  float a;
  uint vectors;
};

void main() {
  const uint first = group_index() * LOCAL_SIZE * VECTORS + thread();
  // All loads come before any store, so that they are in flight together.
  vec4 sums[VECTORS];
  [[unroll]] for (uint v = 0; v < VECTORS; ++v) {
    const uint i = first + v * LOCAL_SIZE;
    sums[v] = i < vectors ? a * x[i] + y[i] : vec4(0);
  }
  [[unroll]] for (uint v = 0; v < VECTORS; ++v) {
    const uint i = first + v * LOCAL_SIZE;
    if (i < vectors) {
      y[i] = sums[v];
    }
  }
}
