// y = a * x + y. The buffers are padded to whole vectors.
// variants: WIDTH=1,4
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"

layout(constant_id = 1) const uint VECTORS = 1;  // for each invocation

#ifdef WIDTH_1
#define vector_t float
#else
#define vector_t vec4
#endif

layout(binding = 0) restrict buffer Y { vector_t y[]; };
layout(binding = 1) restrict readonly buffer X { vector_t x[]; };
layout(push_constant) uniform Constants {
  float a;
  uint vectors;
};

void main() {
  const uint first = group_index() * LOCAL_SIZE * VECTORS + thread();
  // All loads come before any store, so that they are in flight together.
  vector_t sums[VECTORS];
  [[unroll]] for (uint v = 0; v < VECTORS; ++v) {
    const uint i = first + v * LOCAL_SIZE;
    sums[v] = i < vectors ? a * x[i] + y[i] : vector_t(0);
  }
  [[unroll]] for (uint v = 0; v < VECTORS; ++v) {
    const uint i = first + v * LOCAL_SIZE;
    if (i < vectors) {
      y[i] = sums[v];
    }
  }
}
