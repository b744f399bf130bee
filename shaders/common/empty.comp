// Does no work, but for leaving a mark that it ran.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common/grid.glsl"

layout(binding = 0) restrict writeonly buffer Mark { uint mark; };
layout(push_constant) uniform Constants { uint value; };

void main() { mark = value; }
