// Runs the includer's `x` through its first_value(), next() and word_of().

void start(uint item) {
  [[unroll]] for (uint k = 0; k < CHAINS; ++k) {
    [[unroll]] for (uint i = 0; i < WIDTH; ++i) {
      PART(x[k], i) = first_value((item + k * WIDTH + i) & seed_mask, k * WIDTH + i);
    }
  }
}

void advance(uint direction) {
  [[unroll]] for (uint k = 0; k < CHAINS; ++k) {
    x[k] = next(x[k], x[(k + 1) % CHAINS], direction);
  }
}

uint checksum() {
  uint sum = 0;
  [[unroll]] for (uint k = 0; k < CHAINS; ++k) {
    [[unroll]] for (uint i = 0; i < WIDTH; ++i) {
      sum += word_of(PART(x[k], i));
    }
  }
  return sum;
}
