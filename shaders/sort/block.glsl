// A block is a workgroup's slabs, which merge through shared memory.

#include "sort/key.glsl"
#include "sort/registers.glsl"
#include "sort/slab.glsl"

const uint BLOCK = LOCAL_SIZE * KEYS;

layout(binding = 0) restrict buffer Sorted { key_t sorted[]; };
layout(push_constant) uniform Constants {
  uint count;     // of the input's keys
  uint padded;    // whole slabs; `sorted` has no more
  uint blocks;
  bool backward;  // the order of the blocks
  bool linear;    // whether to leave slab order
};

shared key_t block[BLOCK];

const uint LOG_SLAB = LOG_LANES + LOG_KEYS;
const uint LOG_BLOCK = LOG_OF(LOCAL_SIZE) + LOG_KEYS;
const uint ROUNDS = (LOG_BLOCK - LOG_SLAB + LOG_KEYS - 1) / LOG_KEYS;  // of columns, in the widest merge

// Wide subgroups touch consecutive places anyway.
uint bank_place(uint i) { return LANES < 16 ? swizzle(i) : i; }

void share_slab() {
  [[unroll]] for (uint i = 0; i < KEYS; ++i) {
    block[bank_place(slab_place(i))] = keys[i];
  }
  barrier();
}

// Merges the column in registers as far as slabs, or as it can, and leaves it in shared memory.
void merge_column(Column column, uint log_span, bool flip) {
  merge_registers(log_span - LOG_SLAB, flip);
  [[unroll]] for (uint i = 0; i < KEYS; ++i) {
    block[bank_place(place(column, i))] = keys[i];
  }
  barrier();
}

// Merges each span of the shared block, and leaves the sorted slabs in registers.
void merge_shared(uint log_span, bool flip) {
  [[unroll]] for (uint round = 0; round < ROUNDS; ++round) {
    if (log_span > LOG_SLAB) {
      const Column column = column_at(thread(), log_span, flip && round == 0);
      [[unroll]] for (uint i = 0; i < KEYS; ++i) {
        keys[i] = block[bank_place(place(column, i))];
      }
      merge_column(column, log_span, flip && round == 0);
      log_span -= LOG_KEYS;
    }
  }
  [[unroll]] for (uint i = 0; i < KEYS; ++i) {
    keys[i] = block[bank_place(slab_place(i))];
  }
  finish_lanes(LANES);
}

// Nearly every block is whole, and has no use for a bounds check on each key.
void store_keys(uint first, uint start, uint stride) {
  if (first + BLOCK <= padded) {
    [[unroll]] for (uint i = 0; i < KEYS; ++i) {
      sorted[first + start + i * stride] = keys[i];
    }
    return;
  }
  [[unroll]] for (uint i = 0; i < KEYS; ++i) {
    if (first + start + i * stride < padded) {
      sorted[first + start + i * stride] = keys[i];
    }
  }
}

void store_block(uint first) {
  // With one lane the two orders are the same, and going through shared memory coalesces the stores.
  if (!linear && LANES > 1) {
    store_keys(first, slab_place(0), LANES);
    return;
  }
  barrier();  // every slab has been read
  [[unroll]] for (uint i = 0; i < KEYS; ++i) {
    block[swizzle(thread() * KEYS + i)] = keys[i];
  }
  barrier();
  [[unroll]] for (uint i = 0; i < KEYS; ++i) {
    keys[i] = block[swizzle(i * LOCAL_SIZE + thread())];
  }
  store_keys(first, thread(), LOCAL_SIZE);
}

// Loads the block's widest columns from `source`, which has `limit` keys.
#define LOAD_COLUMNS(source, first, limit)                          \
  if (first + BLOCK <= limit) {                                     \
    [[unroll]] for (uint i = 0; i < KEYS; ++i) {                    \
      keys[i] = source[first + thread() + i * LOCAL_SIZE];          \
    }                                                               \
  } else {                                                          \
    [[unroll]] for (uint i = 0; i < KEYS; ++i) {                    \
      const uint at = first + thread() + i * LOCAL_SIZE;            \
      keys[i] = at < limit ? source[at] : PADDING;                  \
    }                                                               \
  }

uint first_of_block() { return (backward ? blocks - 1 - group_index() : group_index()) * BLOCK; }
