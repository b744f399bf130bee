// c = a * b for square matrices. A workgroup computes one tile of c, from tiles that it stages in shared memory.
#version 450

layout(local_size_x = TILE, local_size_y = TILE) in;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Constants { uint n; };

shared float left[TILE][TILE];
shared float right[TILE][TILE];

void main() {
  const uvec2 place = gl_GlobalInvocationID.xy;
  const uvec2 local = gl_LocalInvocationID.xy;
  float sum = 0;
  for (uint start = 0; start < n; start += TILE) {
    left[local.y][local.x] = place.y < n && start + local.x < n ? a[place.y * n + start + local.x] : 0;
    right[local.y][local.x] = place.x < n && start + local.y < n ? b[(start + local.y) * n + place.x] : 0;
    barrier();
    for (uint k = 0; k < TILE; ++k) {
      sum += left[local.y][k] * right[k][local.x];
    }
    barrier();
  }
  if (place.x < n && place.y < n) {
    c[place.y * n + place.x] = sum;
  }
}
