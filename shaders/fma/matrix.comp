// Chains of cooperative matrix products, each added to its accumulator.
// needs: glslang 15.3
// variants: TYPE=f16_f16,f16_f32,bf16_f32,i8_i32
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#include "common/grid.glsl"
#include "fma/loop.glsl"

layout(constant_id = 3) const uint M = 16;
layout(constant_id = 4) const uint N = 16;
layout(constant_id = 5) const uint K = 16;
layout(constant_id = 6) const uint LANES = 32;

#if defined(TYPE_f16_f16)
#define factor_t float16_t
#define sum_t float16_t
#elif defined(TYPE_f16_f32)
#define factor_t float16_t
#define sum_t float
#elif defined(TYPE_bf16_f32)
#extension GL_EXT_bfloat16 : require
#define factor_t bfloat16_t
#define sum_t float
#else
#define factor_t int8_t
#define sum_t int
#endif

#ifdef TYPE_i8_i32
const uint PER_WORD = 4;
#else
const uint PER_WORD = 2;
#endif

// A, -A and B, by rows.
layout(binding = 1) restrict readonly buffer Factors { uint factors[]; };

#define total_t coopmat<sum_t, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>
coopmat<factor_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> up, down;
coopmat<factor_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> right;
total_t totals[CHAINS];

// Which lane holds which element is the driver's secret, so results are read back through here.
shared sum_t elements[LOCAL_SIZE / LANES * M * N];

void start(uint item) {
  coopMatLoad(up, factors, 0, K / PER_WORD, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(down, factors, M * K / PER_WORD, K / PER_WORD, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(right, factors, 2 * M * K / PER_WORD, N / PER_WORD, gl_CooperativeMatrixLayoutRowMajor);
  [[unroll]] for (uint k = 0; k < CHAINS; ++k) {
    totals[k] = total_t(sum_t(k & seed_mask));
  }
}

void advance(uint direction) {
  [[unroll]] for (uint k = 0; k < CHAINS; ++k) {
    if (direction == DOWN) {
      totals[k] = coopMatMulAdd(down, right, totals[k]);
    } else {
      totals[k] = coopMatMulAdd(up, right, totals[k]);
    }
  }
}

uint checksum() {
  const uint first = thread() / LANES * M * N;
  uint sum = 0;
  [[unroll]] for (uint k = 0; k < CHAINS; ++k) {
    coopMatStore(totals[k], elements, first, N, gl_CooperativeMatrixLayoutRowMajor);
    barrier();
    for (uint i = thread() % LANES; i < M * N; i += LANES) {
      sum += uint(int(elements[first + i])) * (2 * i + 1);
    }
    barrier();
  }
  return sum;
}
