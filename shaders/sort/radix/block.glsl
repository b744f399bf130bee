// Sorts a block, which is up to CAPACITY records, within a workgroup: a counting sort by a guess of each key's
// place, and then sorting networks for what the guess left out of order.

#include "sort/radix/random.glsl"
#include "sort/radix/tree.glsl"
#include "sort/radix/guess.glsl"
#include "sort/radix/windows.glsl"

// A block is spread over as few invocations as can hold it, so that a half-empty one is half the work.
uint holders(uint count) { return (count + 32 * ITEMS - 1) / (32 * ITEMS) * 32; }
bool holds_items(uint count) { return thread() < holders(count); }
uint item_place(uint i) { return thread() / 32 * 32 * ITEMS + thread() % 32 + i * 32; }

// This compares with a constant, so that no register has to keep each item's place.
bool has_item(uint i, uint count) { return int(count - item_place(0)) > int(i * 32); }

// Puts below each of `slots` the item's rank in that bin. Missing items go through the motions, since a branch
// around each item would keep their latencies from overlapping.
void rank_in_bins(uint count) {
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    const bool present = has_item(i, count);
    const uint bin = present ? slots[i] : thread();
    slots[i] = bin << 16 | atomicAdd(tallies[bin], present ? 1 : 0) & 0xffff;
  }
}

// Turns each tally into the first place of its bin.
void sum_tallies() {
  uint counts[OWN_BINS];
  uint sum = 0;
  [[unroll]] for (uint i = 0; i < OWN_BINS; ++i) {
    sum += counts[i] = tallies[thread() * OWN_BINS + i] & 0xffff;
  }
  uint total;
  uint start = group_sum_before(sum, total);
  [[unroll]] for (uint i = 0; i < OWN_BINS; ++i) {
    tallies[thread() * OWN_BINS + i] = start;
    start += counts[i];
  }
}

// Missing items pad the last windows.
void stage_in_bins(uint count) {
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    slots[i] = tallies[slots[i] >> 16] + (slots[i] & 0xffff);
  }
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    const bool present = has_item(i, count);
    stage(present ? slots[i] : item_place(i), Record(present ? items[i].key : LARGEST, items[i].value));
  }
}

// Leaves the `count` items staged in order. `probe` is one of their keys, drawn at random by each invocation.
// Shared memory must be free, except for staged records, which are free after this function's first barrier.
void sort_block(uint count, key_t probe) {
  clear_guesses();
  barrier();
  guess_bins(probe, count, holds_items(count));
  if (holds_items(count)) {
    rank_in_bins(count);
  }
  barrier();
  sum_tallies();
  barrier();
  if (holds_items(count)) {
    stage_in_bins(count);
  }
  barrier();
  sort_windows(holders(count));
}
