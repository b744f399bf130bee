// Shows how the driver really groups invocations, using none of the built-in subgroup variables.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "common/grid.glsl"

struct Lane {
  uint width;
  uint index;
  uint first_invocation;
};

layout(binding = 0) writeonly buffer Output { Lane lanes[]; };
layout(push_constant) uniform Constants { uint invocations; };

void main() {
  // A compiler would turn the sum of a constant into the subgroup size that it claims.
  const uint one = thread() < invocations ? 1 : 0;
  lanes[thread()] = Lane(subgroupAdd(one), subgroupExclusiveAdd(one), subgroupMin(thread()));
}
