// Waits for some ticks of the subgroup's clock, and tells how many passed.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_shader_clock : require
#include "common/grid.glsl"

layout(binding = 0) writeonly buffer Output { uint passed; };
layout(push_constant) uniform Constants { uint wanted; };

const uint TICK_MASK = 0xfffff;  // AMD's clock has 20 bits
const uint MOST_READS = 60000;   // for a clock that is slow or stands still

void main() {
  const uint start = clock2x32ARB().x;
  uint ticks = 0;
  for (uint i = 0; i < MOST_READS && ticks < wanted; ++i) {
    ticks = (clock2x32ARB().x - start) & TICK_MASK;
  }
  passed = ticks;
}
