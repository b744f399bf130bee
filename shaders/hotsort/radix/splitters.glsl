// Splitters cut a segment into even parts whatever its keys are. They are every so many of a sorted random sample.
// A key that equals a splitter draws one of the samples that do too, and goes with that sample.

struct Splitter {
  key_t key;
  uint ties;  // the rank of the first equal sample, and above it how many there are
};

uint scramble(uint x) {
  x = (x ^ x >> 16) * 0x9e3779b1u;
  x = (x ^ x >> 15) * 0x85ebca77u;
  return x ^ x >> 13;
}

// The golden ratio spreads any run of positions evenly.
uint drawn_rank(uint ties, uint position) { return (ties & 0xffff) + multiply_high(position * 0x9e3779b1u, ties >> 16); }

key_t draw_key(uint start, uint size, uint i) { return read_key(start + multiply_high(scramble(start + i + 1), size)); }
