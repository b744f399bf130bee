// The same product, an element at a time.
#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Constants { uint n; };

void main() {
  const uvec2 place = gl_GlobalInvocationID.xy;
  if (place.x < n && place.y < n) {
    float sum = 0;
    for (uint k = 0; k < n; ++k) {
      sum += a[place.y * n + k] * b[k * n + place.x];
    }
    c[place.y * n + place.x] = sum;
  }
}
