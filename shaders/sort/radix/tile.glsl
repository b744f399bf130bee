// Moves one tile of a segment's keys to their buckets. It is put in order of bins in shared memory first, so that
// the writes to each bucket are consecutive. Each of the first invocations looks after one bin.

#include "sort/radix/tree.glsl"

// Each bin has several tallies, since neighbouring keys often share a bin and atomics on one word take turns.
// Keys that are kept count in the low half, and ties in the high half. Then it is the first place of its keys.
const uint COPIES = 4;
const uint COPY_STRIDE = LEAVES + 8;  // puts a bin's tallies in different banks
const uint NO_TALLY = LEAVES;         // of the items that are not staged
shared uint tallies[COPIES * COPY_STRIDE];

// A run is the staged keys of a bin that has any. For each 32 places: which begin a run, and how many began before.
shared uint run_heads[CAPACITY / 32];
shared uint runs_before[CAPACITY / 32 + 1];
shared uint run_offsets[LEAVES + 1];  // from a place to one in the target, for runs counted from 1

// What this invocation's bin has in the tile.
uint own_counts[COPIES];
uint own_size;
uint own_ties;
uint own_start;
uint own_run;

uint staged_size;

uint leaves_of(Bucket segment) { return 1u << findMSB(2 * segment.bins - 1 | 2); }

void load_tile(Tile tile) {
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    items[i] = load(min(tile.first + thread() + i * LOCAL_SIZE, tile.first + tile.size - 1));
  }
}

void prepare_bins(Bucket segment) {
  if (thread() < leaves_of(segment)) {
    const key_t splitter = buckets[segment.first_child + min(thread(), segment.bins - 1)].splitter;
    plant(thread(), leaves_of(segment), thread() < segment.bins ? splitter : LARGEST);
    [[unroll]] for (uint copy = 0; copy < COPIES; ++copy) {
      tallies[copy * COPY_STRIDE + thread()] = 0;
    }
  }
  if (thread() < CAPACITY / 32) {
    run_heads[thread()] = 0;
    runs_before[thread()] = 0;
    tallies[NO_TALLY] = NOWHERE;
  }
  barrier();
}

// Turns an item's slot from its leaf into its tally, and below that its rank there.
void count_item(uint i, Tile tile, Bucket segment) {
  const uint leaves = leaves_of(segment);
  const uint node = PAIRS ? slots[i] : min(slots[i], leaves + segment.bins - 1);  // no pair is LARGEST
  const bool is_tie = !PAIRS && items[i].key == node_key(node);
  const bool present = int(tile.size - thread()) > int(i * LOCAL_SIZE);
  const uint step = !present ? 0 : is_tie ? 0x10000 : 1;
  const uint tally = node + (thread() % COPIES * COPY_STRIDE - leaves);
  const uint rank = atomicAdd(tallies[tally], step);
  slots[i] = all(bvec2(present, !is_tie)) ? bitfieldInsert(rank, tally, 16, 16) : NO_TALLY << 16;
}

void count_items(Tile tile, Bucket segment) {
  [[unroll]] for (uint search = 0; search < SEARCHES; ++search) {
    find_leaves(search, leaves_of(segment));
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
      if (in_search(i, search)) {
        count_item(i, tile, segment);
      }
    }
  }
  barrier();
  uint sum = 0;
  [[unroll]] for (uint copy = 0; copy < COPIES; ++copy) {
    const uint tally = thread() < segment.bins ? tallies[copy * COPY_STRIDE + thread()] : 0;
    own_counts[copy] = tally & 0xffff;
    sum += tally;
  }
  own_size = sum & 0xffff;
  own_ties = sum >> 16;
}

// Returns how many keys the bin had from other tiles, which come in no particular order.
uint claim_room(Bucket segment, uint kind) {
  return own_size > 0 ? atomicAdd(counters[counter(segment, kind, thread())], own_size) : 0;
}

void lay_out_runs() {
  uint total;
  const uint before = group_sum_before(own_size > 0 ? 0x10000 | own_size : 0, total);
  staged_size = total & 0xffff;
  own_start = before & 0xffff;
  own_run = (before >> 16) + 1;
  if (own_size > 0) {
    uint start = own_start;
    [[unroll]] for (uint copy = 0; copy < COPIES; ++copy) {
      tallies[copy * COPY_STRIDE + thread()] = start;
      start += own_counts[copy];
    }
    atomicOr(run_heads[own_start / 32], 1u << own_start % 32);
    [[dont_unroll]] for (uint word = own_start / 32 + 1; word <= start / 32; ++word) {
      runs_before[word] = own_run;
    }
  }
  barrier();
}

void stage_items() {
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    slots[i] = tallies[slots[i] >> 16] + (slots[i] & 0xffff);
  }
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    stage(slots[i], items[i]);
  }
}

// This invocation's bin is to go to `first` in the target. Needs a barrier before write_runs.
void aim_run(uint first) {
  if (own_size > 0) {
    run_offsets[own_run] = first - own_start;
  }
}

// Where the key goes that is staged `rows` times LOCAL_SIZE after `place`.
uint target_of(uint place, uint rows) {
  const uint word = place / 32 + rows * (LOCAL_SIZE / 32);
  const uint up_to_own_bit = ~0u >> 31 - thread() % 32;
  return run_offsets[runs_before[word] + bitCount(run_heads[word] & up_to_own_bit)] + place + rows * LOCAL_SIZE;
}

// Whole batches need no checks. The loops stay rolled, to keep few addresses in registers.
void write_runs() {
  const uint STORES = 4;
  uint place = thread();
  [[dont_unroll]] for (; place + (STORES - 1) * LOCAL_SIZE < staged_size; place += STORES * LOCAL_SIZE) {
    Record batch[STORES];
    uint targets[STORES];
    [[unroll]] for (uint i = 0; i < STORES; ++i) {
      targets[i] = target_of(place, i);
      batch[i] = staged(place + i * LOCAL_SIZE);
    }
    [[unroll]] for (uint i = 0; i < STORES; ++i) {
      store_for_next_level(targets[i], batch[i]);
    }
  }
  [[dont_unroll]] for (; place < staged_size; place += LOCAL_SIZE) {
    store_for_next_level(target_of(place, 0), staged(place));
  }
}
