// A sort key. Most phones have no 64-bit integers, so TYPE_u32x2 holds such a key as two words, low first.

#if defined(TYPE_u32x2)
#define key_t uvec2
bool less(key_t a, key_t b) { return a.y == b.y ? a.x < b.x : a.y < b.y; }
#elif defined(TYPE_u64)
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#define key_t uint64_t
bool less(key_t a, key_t b) { return a < b; }
#else
#define key_t uint
bool less(key_t a, key_t b) { return a < b; }
#endif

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
