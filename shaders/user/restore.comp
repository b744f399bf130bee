// Copies a buffer of any number of words. On some devices a transfer command is several times as slow.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"

layout(constant_id = 1) const uint WORDS = 1;  // for each invocation

layout(binding = 0) restrict readonly buffer Source { uint source[]; };
layout(binding = 1) restrict writeonly buffer Target { uint target[]; };
layout(push_constant) uniform Constants { uint count; };

void main() {
  [[unroll]] for (uint word = 0; word < WORDS; ++word) {
    const uint i = (group_index() * WORDS + word) * LOCAL_SIZE + thread();
    if (i < count) {
      target[i] = source[i];
    }
  }
}
