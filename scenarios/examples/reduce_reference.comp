// The same sum, by atomics.
#version 450

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) buffer Total { uint total; };

void main() {
  for (uint i = gl_GlobalInvocationID.x; i < values.length(); i += gl_NumWorkGroups.x * 128) {
    atomicAdd(total, values[i]);
  }
}
