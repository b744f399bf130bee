// Atomic adds to device memory. Add number k goes to counter k % counters, and adds k + 1.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"

layout(constant_id = 1) const uint ADDS = 1;  // of each invocation

layout(binding = 0) restrict buffer Counters { uint counters[]; };
layout(push_constant) uniform Constants {
  uint counters;
  uint adds;
} p;

void main() {
  uint k = group_index() * LOCAL_SIZE * ADDS + thread();
  // The counter moves on by adding, since a division would cost more than the atomic.
  uint counter = k % p.counters;
  const uint stride = LOCAL_SIZE % p.counters;
  for (uint step = 0; step < ADDS && k < p.adds; ++step, k += LOCAL_SIZE) {
    atomicAdd(counters[counter], k + 1);
    counter += stride;
    counter -= counter >= p.counters ? p.counters : 0;
  }
}
