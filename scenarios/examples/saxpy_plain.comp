// For `saxpy --shader`: one float to an invocation.
#version 450

layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;

layout(binding = 0) buffer Y { float y[]; };
layout(binding = 1) readonly buffer X { float x[]; };
layout(push_constant) uniform Constants { float a; uint n; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < n) {
    y[i] = a * x[i] + y[i];
  }
}
