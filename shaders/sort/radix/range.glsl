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

const uint BATCH = WORDS == 1 ? 8 : 4;  // loads in flight

// Counts those, and stages the last kind as far as they fit.
void collect(uint first, uint size, Range range) {
  barrier();  // the last part is done with
  if (thread() == 0) {
    keys_below = keys_tied = keys_within = 0;
  }
  barrier();
  uint below = 0;
  uint tied = 0;
  [[dont_unroll]] for (uint done = thread(); done < size; done += BATCH * LOCAL_SIZE) {
    Record batch[BATCH];
    [[unroll]] for (uint i = 0; i < BATCH; ++i) {
      batch[i] = load(min(first + done + i * LOCAL_SIZE, first + size - 1));
    }
    [[unroll]] for (uint i = 0; i < BATCH; ++i) {
      const bool present = int(size - done) > int(i * LOCAL_SIZE);
      const bool is_below = less(batch[i].key, range.low);
      const bool is_above = all(bvec2(range.bounded, !less(batch[i].key, range.high)));
      below += uint(all(bvec2(present, is_below)));
      if (all(bvec3(present, !is_below, !is_above))) {
        if (!PAIRS && batch[i].key == range.low) {
          ++tied;
        } else {
          stage(min(atomicAdd(keys_within, 1), NOWHERE), batch[i]);
        }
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
  const uint STORES = 4;  // values that are fetched are all on their way before the first is needed
  [[dont_unroll]] for (uint done = thread(); done < count; done += STORES * LOCAL_SIZE) {
    Record batch[STORES];
    [[unroll]] for (uint i = 0; i < STORES; ++i) {
      batch[i] = staged(min(done + i * LOCAL_SIZE, count - 1));
      if (PAIRS && !CARRIES) {
        batch[i].value = fetch_value(batch[i].key.x);
      }
    }
    [[unroll]] for (uint i = 0; i < STORES; ++i) {
      if (done + i * LOCAL_SIZE < count) {
        store_element(start + done + i * LOCAL_SIZE, batch[i].key, batch[i].value);
      }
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
          items[i] = load(min(first + item_place(i), first + count - 1));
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
        items[i] = staged(item_place(i));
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
