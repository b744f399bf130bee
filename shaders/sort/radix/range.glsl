// Sorts a range of keys into the output, in one workgroup. Nearly always it is one block. A range with more keys is
// taken in parts, each of which reads the source again.

#include "sort/radix/block.glsl"

struct Range {
  key_t low;
  key_t high;  // the first key that is not in the range
  bool bounded;
};

const Range ALL_KEYS = Range(key_t(0), key_t(0), false);

// How many of the source's keys are below a range, equal to its `low`, and within it otherwise.
shared uint keys_below;
shared uint keys_tied;
shared uint keys_within;

// Counts those, and stages the last kind as far as they fit.
void collect(uint first, uint size, Range range) {
  barrier();  // the last part is done with
  if (thread() == 0) {
    keys_below = keys_tied = keys_within = 0;
  }
  barrier();
  uint below = 0;
  uint tied = 0;
  [[dont_unroll]] for (uint done = thread(); done < size; done += CAPACITY) {
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
      items[i] = load(first + min(done + i * LOCAL_SIZE, size - 1));
    }
    uint within = 0;  // a bit for each item
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
      const bool present = done + i * LOCAL_SIZE < size;
      const bool is_below = less(items[i].key, range.low);
      const bool is_above = all(bvec2(range.bounded, !less(items[i].key, range.high)));
      const bool is_tied = !PAIRS && all(bvec2(items[i].key == range.low, !is_above));
      below += uint(all(bvec2(present, is_below)));
      tied += uint(all(bvec2(present, is_tied)));
      within |= any(bvec4(!present, is_below, is_tied, is_above)) ? 0 : 1u << i;
    }
    uint place = within != 0 ? atomicAdd(keys_within, bitCount(within)) : 0;
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
      if ((within >> i & 1) != 0) {
        stage(min(place++, NOWHERE), items[i]);
      }
    }
  }
  atomicAdd(keys_below, below);
  if (tied > 0) {
    atomicAdd(keys_tied, tied);
  }
  barrier();
}

// A key to cut a full stage at. It is above the range's `low`, so both parts are smaller than the whole.
key_t median_of_three() {
  Record a = staged(CAPACITY / 6);
  Record b = staged(CAPACITY / 2);
  Record c = staged(CAPACITY - 1 - CAPACITY / 6);
  order(a, b);
  order(b, c);
  order(a, b);
  return b.key;
}

void store_block(uint start, uint count) {
  if (!holds_items(count)) {
    return;
  }
  // Values that are fetched are all on their way before the first is needed.
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    items[i] = staged(item_place(i, count));
    if (PAIRS && !CARRIES) {
      items[i].value = fetch_value(item_place(i, count) < count ? items[i].key.x : 0);
    }
  }
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    if (item_place(i, count) < count) {
      store_element(start + item_place(i, count), items[i].key, items[i].value);
    }
  }
}

// The `size` records from `first` on belong at `start` in the output. Writes those that are in `range`, which
// must be ALL_KEYS if they fit a block.
void sort_range(uint first, uint size, uint start, Range range, uint salt) {
  Range part = range;
  [[dont_unroll]] for (bool is_last = true;;) {
    uint count = size;
    uint part_start = start;
    key_t probe;
    if (size <= CAPACITY) {
      probe = load(first + drawn_place(thread(), LOCAL_SIZE, size, salt)).key;
      if (holds_items(count)) {
        [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
          items[i] = load(first + min(item_place(i, count), count - 1));
        }
      }
    } else {
      [[dont_unroll]] for (;;) {
        collect(first, size, part);
        if (keys_within <= CAPACITY) {
          break;
        }
        part = Range(part.low, median_of_three(), true);
        is_last = false;
      }
      fill(start + keys_below, keys_tied, part.low);
      count = keys_within;
      part_start += keys_below + keys_tied;
      probe = staged_key(drawn_place(thread(), LOCAL_SIZE, count, salt));
      [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
        items[i] = staged(item_place(i, count));
      }
    }
    sort_block(count, probe);
    store_block(part_start, count);
    if (is_last) {
      return;
    }
    part = Range(part.high, range.high, range.bounded);
    is_last = true;
  }
}
