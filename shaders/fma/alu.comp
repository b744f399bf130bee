// Chains of multiply-adds.
// variants: TYPE=f32,f16,f64,i32,i16,i64 WIDTH=1,2,4
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "common/grid.glsl"
#include "fma/loop.glsl"

layout(constant_id = 3) const bool EXPLICIT_FMA = false;  // each spelling is the slow one on some driver
layout(constant_id = 4) const bool COUPLED = false;       // whether a chain adds a multiple of its neighbour

#if defined(TYPE_f32)
#define scalar_t float
#define VECTOR(n) vec##n
#define OPERAND(bits) vector_t(uintBitsToFloat(bits.x))
#define BASE 8388608.0
#elif defined(TYPE_f64)
#define scalar_t double
#define VECTOR(n) dvec##n
#define OPERAND(bits) vector_t(packDouble2x32(bits))
#define BASE 4503599627370496.0lf
#elif defined(TYPE_f16)
#define scalar_t float16_t
#define VECTOR(n) f16vec##n
#define BASE 0
#elif defined(TYPE_i32)
#define scalar_t uint
#define VECTOR(n) uvec##n
#elif defined(TYPE_i16)
#define scalar_t uint16_t
#define VECTOR(n) u16vec##n
#else
#define scalar_t uint64_t
#define VECTOR(n) u64vec##n
#endif

#if defined(WIDTH_1)
#define vector_t scalar_t
#define PART(vector, i) vector
const uint WIDTH = 1;
#elif defined(WIDTH_2)
#define vector_t VECTOR(2)
#define PART(vector, i) vector[i]
const uint WIDTH = 2;
#else
#define vector_t VECTOR(4)
#define PART(vector, i) vector[i]
const uint WIDTH = 4;
#endif

vector_t x[CHAINS];

#ifdef BASE
scalar_t first_value(uint seed, uint chain) { return scalar_t(BASE) + scalar_t(seed); }
uint word_of(scalar_t value) { return uint(value - scalar_t(BASE)); }

vector_t multiply_add(vector_t p, vector_t q, vector_t r) { return EXPLICIT_FMA ? fma(p, q, r) : p * q + r; }

#ifdef TYPE_f16
// Whole pairs: an operand that has to be copied to both halves keeps an H100 from using its second pipe.
vector_t halves(uint bits) { return vector_t(unpackFloat2x16(bits).xyxy); }

vector_t next(vector_t own, vector_t neighbour, uint direction) {
  return multiply_add(own, halves(a.x), halves(direction == UP ? b.x : direction == DOWN ? b.y : a.y));
}
#else
vector_t next(vector_t own, vector_t neighbour, uint direction) {
  return COUPLED ? multiply_add(neighbour, OPERAND(a), own) : multiply_add(own, OPERAND(a), OPERAND(b));
}
#endif
#else
scalar_t first_value(uint seed, uint chain) { return scalar_t(seed * a.x + chain); }

#ifdef TYPE_i64
uint word_of(scalar_t value) { return uint(value) + uint(value >> 32); }
#else
uint word_of(scalar_t value) { return uint(value); }
#endif

vector_t next(vector_t own, vector_t neighbour, uint direction) { return neighbour * neighbour + own; }
#endif

#include "fma/chains.glsl"
