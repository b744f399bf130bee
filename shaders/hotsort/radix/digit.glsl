// A digit cuts a range of keys into any number of equal bins. It starts at the range's first significant bit,
// so bits that a segment's keys have in common cost nothing.

struct Digit {
  key_t low;
  uint shift;  // brings the range's top bit to the top
  uint scale;  // bins to 2^48 of the shifted range's top word
};

#ifdef TYPE_u32
key_t minus(key_t a, key_t b) { return a - b; }
uint leading_zeros(key_t key) { return 31 - findMSB(key | 1); }
uint top_word(key_t key, uint shift) { return key << shift; }
key_t plus_top_word(key_t key, uint word, uint shift) { return key + (word >> shift); }
#else
key_t minus(key_t a, key_t b) { return a - b - key_t(0, a.x < b.x ? 1 : 0); }
uint leading_zeros(key_t key) { return key.y != 0 ? 31 - findMSB(key.y) : 63 - findMSB(key.x | 1); }

uint top_word(key_t key, uint shift) {
  const key_t words = shift < 32 ? key : key_t(0, key.x);
  return words.y << (shift & 31) | words.x >> 1 >> (~shift & 31);
}

key_t plus_top_word(key_t key, uint word, uint shift) {
  const key_t words = key_t(word << 1 << (~shift & 31), word >> (shift & 31));
  const key_t sum = key + (shift < 32 ? words : key_t(words.y, 0));
  return sum + key_t(0, sum.x < key.x ? 1 : 0);
}
#endif

// In integers, so that every kernel gets the same bins. `bins` is at most 2^14.
Digit digit_of(key_t low, key_t high, uint bins) {
  const key_t range = minus(high, low);
  const uint shift = leading_zeros(range);
  return Digit(low, shift, bins * (0xffffffffu / ((top_word(range, shift) >> 16 | 0x8000) + 1)));
}

uint bin_of(Digit digit, key_t key) { return multiply_high(top_word(minus(key, digit.low), digit.shift), digit.scale) >> 16; }

// Bounds on the keys of a bin, up to `high`. The margins outweigh all rounding.
void bounds_of(Digit digit, uint bin, key_t high, out key_t bin_low, out key_t bin_high) {
  const float width = exp2(48) / float(digit.scale);
  const uint last = top_word(minus(high, digit.low), digit.shift);
  const float from = min(float(bin) * width * 0.999998, float(last & ~0xffu));
  const float to = float(bin + 1) * width * 1.000002 + 1;
  bin_low = plus_top_word(digit.low, uint(from), digit.shift);
  bin_high = to < float(last & ~0xffu) ? plus_top_word(digit.low, uint(to), digit.shift) : high;
}
