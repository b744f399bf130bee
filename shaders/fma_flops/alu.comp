// Independent chains of x = a * x + b. src/benchmarks/fma_flops.cpp explains how the values make the result exact.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"

layout(constant_id = 1) const uint ACCUMULATORS = 1;
layout(constant_id = 2) const uint UNROLL = 1;
layout(constant_id = 3) const bool EXPLICIT_FMA = false;  // each spelling is the slow one on some driver

layout(binding = 0) restrict buffer Sums { uint sums[]; };
layout(push_constant) uniform Constants {
  uint iters;
  uint work_items;
  float a;
  float b;
  uint first_bits;
  uint item_mask;
};

float x[ACCUMULATORS];

void advance() {
  [[unroll]] for (uint k = 0; k < ACCUMULATORS; ++k) {
    x[k] = EXPLICIT_FMA ? fma(x[k], a, b) : x[k] * a + b;
  }
}

void main() {
  const uint item = group_index() * LOCAL_SIZE + thread();
  if (item >= work_items) {
    return;
  }
  [[unroll]] for (uint k = 0; k < ACCUMULATORS; ++k) {
    x[k] = uintBitsToFloat(first_bits + (item & item_mask) + k);
  }
  [[dont_unroll]] for (uint i = iters / UNROLL; i > 0; --i) {
    [[unroll]] for (uint u = 0; u < UNROLL; ++u) {
      advance();
    }
  }
  [[dont_unroll]] for (uint i = iters % UNROLL; i > 0; --i) {
    advance();
  }
  // Adding to the earlier sum shows a dispatch that went missing.
  uint sum = sums[item];
  [[unroll]] for (uint k = 0; k < ACCUMULATORS; ++k) {
    sum += floatBitsToUint(x[k]);
  }
  sums[item] = sum;
}
