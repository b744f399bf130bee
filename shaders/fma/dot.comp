// Chains of dot products of four packed signed bytes.
// variants: SUM=wraps,saturates
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
#include "common/grid.glsl"
#include "fma/loop.glsl"

// OpSDot and OpSDotAccSat, for which glslang 12 has no functions.
#define DOT_PRODUCT(opcode) \
  spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = opcode)
DOT_PRODUCT(4450) int packed_dot(int p, int q, spirv_literal int format);
DOT_PRODUCT(4453) int packed_dot_saturating(int p, int q, int sum, spirv_literal int format);

#define PART(vector, i) vector
const uint WIDTH = 1;

int x[CHAINS];

int first_value(uint seed, uint chain) { return int(seed * a.x + chain); }
uint word_of(int value) { return uint(value); }

int next(int own, int neighbour, uint direction) {
#ifdef SUM_saturates
  return packed_dot_saturating(neighbour, int(b.x), own, 0);
#else
  return packed_dot(neighbour, int(b.x), 0) + own;
#endif
}

#include "fma/chains.glsl"
