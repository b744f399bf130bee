// For `fma-flops --shader`: ACCUM independent chains of multiply-adds in each work item.
#version 450

layout(local_size_x = 128) in;
layout(constant_id = 0) const uint ACCUM = 8;

layout(binding = 0) writeonly buffer Sums { float sums[]; };
layout(push_constant) uniform Constants { uint iters; uint work_items; float a; float b; };

void main() {
  const uint item = gl_GlobalInvocationID.x;
  float x[ACCUM];
  for (uint k = 0; k < ACCUM; ++k) {
    x[k] = float(item + k);
  }
  for (uint i = 0; i < iters; ++i) {
    for (uint k = 0; k < ACCUM; ++k) {
      x[k] = fma(x[k], a, b);
    }
  }
  float sum = 0;
  for (uint k = 0; k < ACCUM; ++k) {
    sum += x[k];
  }
  if (item < work_items) {
    sums[item] = sum;
  }
}
