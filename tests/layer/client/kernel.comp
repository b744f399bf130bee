// Adds one to a word for each workgroup. Each macro brings in a capability that some profile lacks.
#version 450
#ifdef INT64
#extension GL_ARB_gpu_shader_int64 : require
#endif
#ifdef SHUFFLE
#extension GL_KHR_shader_subgroup_shuffle : require
#endif

layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
layout(constant_id = 3) const uint kRows = 1;
layout(binding = 0) buffer Data { uint words[]; };
#ifdef IMAGE
layout(binding = 1, r32ui) uniform uimage1D image;
#endif

// 16 bytes for each row and invocation in x, as an expression that the layer has to fold.
shared uvec4 tile[kRows > 1 ? kRows * gl_WorkGroupSize.x : gl_WorkGroupSize.x];

void main() {
  if (gl_LocalInvocationIndex != 0) return;
  tile[0].x = words[gl_WorkGroupID.x] + 1;
#ifdef INT64
  tile[0].x = uint(uint64_t(tile[0].x) << 32 >> 32);
#endif
#ifdef SHUFFLE
  tile[0].x = subgroupShuffle(tile[0].x, 0);
#endif
  words[gl_WorkGroupID.x] = tile[0].x;
}
