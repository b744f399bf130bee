// Comparison networks on the keys that one invocation holds. Every index is a constant once the loops
// are unrolled, which keeps the keys in registers.

layout(constant_id = 2) const uint LOG_KEYS = 1;
const uint KEYS = 1u << LOG_KEYS;

key_t keys[KEYS];

// Orders each key whose index lacks `bit` with the one at its index xor `mask`.
void order_pairs(uint bit, uint mask) {
  [[unroll]] for (uint i = 0; i < KEYS; ++i) {
    if ((i & bit) == 0) {
      order(keys[i], keys[i ^ mask]);
    }
  }
}

// Batcher's odd-even merge sort.
void sort_registers() {
  [[unroll]] for (uint level = 0; level < LOG_KEYS; ++level) {
    order_pairs(1u << level, 1u << level);
    [[unroll]] for (uint step = 1; step < LOG_KEYS; ++step) {
      const uint gap = (1u << level) >> step;
      [[unroll]] for (uint i = 0; i < KEYS; ++i) {
        if ((i & gap) != 0 && (i ^ (i + gap)) < 2u << level) {
          order(keys[i], keys[(i + gap) % KEYS]);
        }
      }
    }
  }
}

// The first `levels` levels of a bitonic merge. A flip merge starts by comparing with the reversed upper half.
void merge_registers(uint levels, bool flip) {
  if (flip) {
    order_pairs(KEYS / 2, KEYS - 1);
  } else if (levels > 0) {
    order_pairs(KEYS / 2, KEYS / 2);
  }
  [[unroll]] for (uint level = 1; level < LOG_KEYS; ++level) {
    if (level < levels) {
      order_pairs(KEYS / 2 >> level, KEYS / 2 >> level);
    }
  }
}

// A column is KEYS keys spread evenly over a span, so that merging it in registers does the span's top levels.
// For a flip, its upper half comes from the mirrored column.
struct Column {
  uint lower;
  uint upper;
  uint stride;
};

Column column_at(uint index, uint log_span, bool flip) {
  const uint stride = 1u << (log_span - LOG_KEYS);
  const uint offset = index & (stride - 1);
  const uint first = (index - offset) * KEYS + offset;
  return Column(first, flip ? first ^ (stride - 1) : first, stride);
}

uint place(Column column, uint i) { return (i < KEYS / 2 ? column.lower : column.upper) + i * column.stride; }

// Spreads strided places in shared memory over its banks. It stays within each 32 places.
uint swizzle(uint i) { return i ^ (i / 32 % 32); }
