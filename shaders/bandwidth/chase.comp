// Follows a chain of indices, each load waiting for the one before. It goes on from where the last launch
// stopped, so that a chain too long for the caches is not served from them.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"

layout(binding = 0) restrict readonly buffer Chain { uint next[]; };
layout(binding = 1) restrict buffer Place {
  uint place;
  uint sum;
};
layout(push_constant) uniform Constants { uint steps; };

void main() {
  uint at = place;
  uint visited = 0;
  for (uint step = 0; step < steps; ++step) {
    at = next[at];
    visited += at;
  }
  place = at;
  sum = visited;
}
