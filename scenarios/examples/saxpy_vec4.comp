// For `saxpy --shader`: four floats to an invocation. The buffers are padded to whole vectors.
#version 450

layout(local_size_x_id = 0) in;
layout(constant_id = 3) const uint ELEMENTS = 4;

layout(binding = 0) buffer Y { vec4 y[]; };
layout(binding = 1) readonly buffer X { vec4 x[]; };
layout(push_constant) uniform Constants { float a; uint n; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i * ELEMENTS < n) {
    y[i] = a * x[i] + y[i];
  }
}
