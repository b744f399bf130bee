// The shape of a dispatch. Every shader includes this first.
#extension GL_EXT_control_flow_attributes : require

layout(constant_id = 0) const uint LOCAL_SIZE = 1;
layout(local_size_x_id = 0) in;

// Phones allow 65,535 groups in x, so a long dispatch is folded into rows. The last row may have
// groups to spare, which must do nothing.
uint group_index() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }

uint thread() { return gl_LocalInvocationID.x; }

// The logarithm of a power of two up to 2048. Unlike findMSB it is a constant expression, and can bound a loop
// that is to be unrolled.
#define LOG_OF(x)                                                                                      \
  (uint(x > 1) + uint(x > 2) + uint(x > 4) + uint(x > 8) + uint(x > 16) + uint(x > 32) + uint(x > 64) + \
   uint(x > 128) + uint(x > 256) + uint(x > 512) + uint(x > 1024))
