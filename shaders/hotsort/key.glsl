// A sort key. One of 64 bits is two words, low first. Most phones have no 64-bit integers to compare them with,
// and take TYPE_u32x2.

#if defined(TYPE_u64)
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#define key_t uvec2
// Not packUint2x32, on which lavapipe 26 crashes at 16 lanes.
uint64_t whole(key_t key) { return (uint64_t(key.y) << 32) + key.x; }
bool less(key_t a, key_t b) { return whole(a) < whole(b); }
#elif defined(TYPE_u32x2)
#define key_t uvec2
bool less(key_t a, key_t b) { return a.y == b.y ? a.x < b.x : a.y < b.y; }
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
