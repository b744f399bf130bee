// A sort key. One of 64 bits is two words, low first. Most phones have no 64-bit integers to compare them with,
// and take TYPE_u32x2.

#if defined(TYPE_u64)
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#define key_t uvec2
bool less(key_t a, key_t b) { return packUint2x32(a) < packUint2x32(b); }
#elif defined(TYPE_u32x2)
#define key_t uvec2
bool less(key_t a, key_t b) { return mix(a.y < b.y, a.x < b.x, a.y == b.y); }
#else
#define key_t uint
bool less(key_t a, key_t b) { return a < b; }
#endif

// Whether a is less, or equal and has the lesser tag. The operators of GLSL would branch.
bool precedes(key_t a, uint a_tag, key_t b, uint b_tag) { return mix(less(a, b), a_tag < b_tag, a == b); }

key_t extreme(key_t a, key_t b, bool larger) { return less(a, b) == larger ? b : a; }

void order(inout key_t a, inout key_t b) {
#ifdef TYPE_u32
  const key_t low = min(a, b);
  b = max(a, b);
#else
  const bool swap = less(b, a);
  const key_t low = swap ? b : a;
  b = swap ? a : b;
#endif
  a = low;
}

// Every comparison moves the larger key up, so padding stays at the end and need not be stored.
const key_t PADDING = ~key_t(0);
