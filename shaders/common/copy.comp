// Copies a buffer. A copy command reaches less than a third of this speed on some devices.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"

layout(binding = 0) restrict readonly buffer Source { uvec4 source[]; };
layout(binding = 1) restrict writeonly buffer Target { uvec4 target[]; };
layout(push_constant) uniform Constants { uint vectors; };

void main() {
  const uint i = group_index() * LOCAL_SIZE + thread();
  if (i < vectors) {
    target[i] = source[i];
  }
}
