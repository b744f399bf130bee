// One pass of a sum: each workgroup adds up its share of `values` into one word of `sums`.
#version 450

const uint GROUP = 128;
layout(local_size_x = GROUP) in;

layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Constants { uint count; };

shared uint partial[GROUP];

void main() {
  const uint thread = gl_LocalInvocationID.x;
  uint sum = 0;
  for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * GROUP) {
    sum += values[i];
  }
  partial[thread] = sum;
  for (uint reach = GROUP / 2; reach > 0; reach /= 2) {
    barrier();
    if (thread < reach) {
      partial[thread] += partial[thread + reach];
    }
  }
  if (thread == 0) {
    sums[gl_WorkGroupID.x] = partial[0];
  }
}
