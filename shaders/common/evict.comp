// Reads a large buffer to push everything else out of the caches. Writing would leave dirty lines,
// and the next kernel would pay for them.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"

layout(binding = 0) readonly buffer Ballast { uvec4 ballast[]; };
layout(binding = 1) writeonly buffer Sink { uint sink; };
layout(push_constant) uniform Constants { uint vectors; };

void main() {
  const uint i = group_index() * LOCAL_SIZE + thread();
  if (i < vectors && ballast[i] == uvec4(0)) {
    sink = i;
  }
}
