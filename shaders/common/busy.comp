// Keeps the device busy for a time that grows with the grid, so that its clock can be checked.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"

layout(binding = 0) writeonly buffer Sink { uint sink; };
layout(push_constant) uniform Constants { uint steps; };

void main() {
  uint x = group_index() * LOCAL_SIZE + thread();
  for (uint i = 0; i < steps; ++i) {
    x = x * x + i;
  }
  if (x == steps) {
    sink = x;
  }
}
