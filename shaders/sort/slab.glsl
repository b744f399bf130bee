// A slab is a subgroup's lanes times their registers. Sorted, it runs through lane 0's registers, then lane 1's.
// In memory it is kept in slab order, register by register, so that the lanes touch consecutive keys.

#define lane_t uint
#include "common/lanes.glsl"

uvec2 lanes_xor(uvec2 key, uint mask) { return uvec2(lanes_xor(key.x, mask), lanes_xor(key.y, mask)); }

const uint LOG_LANES = LOG_OF(LANES);
const uint SLAB = LANES * KEYS;

uint slab_place(uint i) { return subgroup() * SLAB + i * LANES + lane(); }

// The flip merge of each 2 * `bit` lanes.
void flip_lanes(uint bit) {
  const bool upper = (lane() & bit) != 0;
  [[unroll]] for (uint i = 0; i < KEYS / 2; ++i) {
    const key_t last = lanes_xor(keys[KEYS - 1 - i], 2 * bit - 1);
    const key_t first = lanes_xor(keys[i], 2 * bit - 1);
    keys[i] = extreme(keys[i], last, upper);
    keys[KEYS - 1 - i] = extreme(keys[KEYS - 1 - i], first, upper);
  }
}

void halve_lanes(uint bit) {
  const bool upper = (lane() & bit) != 0;
  [[unroll]] for (uint i = 0; i < KEYS; ++i) {
    keys[i] = extreme(keys[i], lanes_xor(keys[i], bit), upper);
  }
}

// Sorts each `width` lanes' keys, which are bitonic.
void finish_lanes(uint width) {
  if (width == LANES) {
    EACH_LANE_BIT(halve_lanes(LANES / 2 / bit))
  } else {
    [[dont_unroll]] for (uint bit = width / 2; bit > 0; bit /= 2) {
      halve_lanes(bit);
    }
  }
  merge_registers(LOG_KEYS, false);
}

void sort_slab() {
  sort_registers();
  [[dont_unroll]] for (uint bit = 1; bit < LANES; bit *= 2) {
    flip_lanes(bit);
    finish_lanes(bit);
  }
}
