// Sorts one bucket within a workgroup: a counting sort into about as many bins as there are keys, and then
// each key finds its rank among the few in its bin.

// Above this, the network is quicker than comparing all of a bin's keys with each other.
const uint CROWDED = 48;

// Each key is compared with this many neighbours on either side without a branch. Few bins reach further.
#ifdef TYPE_u32
const uint REACH = 3;
#else
const uint REACH = 2;
#endif

// First a tally for each bin; then its start, and above that its end. The last word says if any is crowded.
const uint OWN_BINS = BINS / LOCAL_SIZE;
const uint IS_CROWDED = BINS + SPARE_BINS;
shared uint bin_words[BINS + SPARE_BINS + 4];

key_t items[ITEMS];

#ifdef TYPE_u32
key_t finished(key_t key) { return key; }
#else
layout(binding = 3) readonly buffer Pairs { uvec2 pairs[]; };
key_t finished(key_t key) { return WRITES_PAIRS ? key_t(key.y, pairs[key.x].y) : key; }
#endif

uint item_place(uint i) { return i * LOCAL_SIZE + thread(); }
bool has_item(uint i, uint count) { return int(count - thread()) > int(i * LOCAL_SIZE); }

// Needs a barrier before sort_items.
void clear_bins() {
  [[unroll]] for (uint i = 0; i < OWN_BINS; ++i) {
    bin_words[item_place(i)] = item_place(i);
  }
  if (thread() < SPARE_BINS) {
    bin_words[BINS + thread()] = BINS + thread();
  }
  if (thread() == 0) {
    bin_words[IS_CROWDED] = 0;
  }
}

// Keys are staged from REACH on, between neighbours that never count. Missing items are dropped beyond those.
void sum_bins(uint count) {
  uint counts[OWN_BINS];
  uint sum = 0;
  uint largest = 0;
  [[unroll]] for (uint i = 0; i < OWN_BINS; ++i) {
    sum += counts[i] = bin_words[thread() * OWN_BINS + i] >> 16;
    largest = max(largest, counts[i]);
  }
  if (largest > CROWDED) {
    bin_words[IS_CROWDED] = 1;
  }
  if (thread() < SPARE_BINS) {
    bin_words[BINS + thread()] = TILE + 2 * REACH;
    staged[thread() < REACH ? thread() : count + thread() % REACH + REACH] = thread() < REACH ? key_t(0) : PADDING;
  }
  uint total;
  uint start = REACH + group_sum_before(sum, total);
  [[unroll]] for (uint i = 0; i < OWN_BINS; ++i) {
    bin_words[thread() * OWN_BINS + i] = start + (start + counts[i] << 16);
    start += counts[i];
  }
  barrier();
}

// Where the key that is staged at `place` belongs. Neighbours from other bins are in order, and change nothing.
uint sorted_place(key_t key, uint place, uint bin_word) {
  uint rank = place;
  [[unroll]] for (uint i = 1; i <= REACH; ++i) {
    rank += uint(less(staged[place + i], key)) - uint(less(key, staged[place - i]));
  }
  const uint start = bin_word & 0xffff;
  const uint end = bin_word >> 16;
  // The second condition always holds. It keeps the compiler from unrolling a loop that seldom runs.
  for (uint i = REACH + 1; i < max(place + 1 - start, end - place) && rank <= TILE + REACH; ++i) {
    rank += uint(less(staged[min(place + i, end)], key)) - uint(less(key, staged[max(place, start + i - 1) - i]));
  }
  return rank - REACH;
}

// Writes the first `count` of the workgroup's `items`, which lie in low..high, to `target` from `first` on.
// Returns false, having written nothing, if they crowd into a bin.
bool sort_items(uint first, uint count, key_t low, key_t high) {
  const Digit digit = digit_of(low, high, BINS);
  uint slots[ITEMS];
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    const uint bin = mix(spare_bin(), bin_of(digit, items[i]), has_item(i, count));
    slots[i] = atomicAdd(bin_words[bin], tally_step(bin));
  }
  barrier();
  sum_bins(count);
  const bool one_key_to_a_bin = less(minus(high, low), key_of(uvec2(BINS - BINS / 16, 0)));
  if (bin_words[IS_CROWDED] != 0 && !one_key_to_a_bin) {
    return false;
  }
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    slots[i] = (bin_words[slots[i] & 0xffff] & 0xffff) + (slots[i] >> 16);
  }
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    staged[slots[i]] = items[i];
  }
  barrier();
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    if (item_place(i) < count) {
      const uint place = item_place(i) + REACH;
      const key_t key = staged[place];
      items[i] = finished(key);
      slots[i] = sorted_place(key, place, mix(bin_words[bin_of(digit, key)], place * 0x10001, one_key_to_a_bin));
      if (!WRITES_PAIRS) {
        target[first + slots[i]] = items[i];
      }
    }
  }
  // The values of pairs are all on their way before the first is needed.
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    if (WRITES_PAIRS && item_place(i) < count) {
      target[first + slots[i]] = items[i];
    }
  }
  return true;
}

// For keys that are in `target` already, however many and however crowded.
void sort_by_network(uint first, uint count) {
  sort_target(first, count);
  for (uint i = thread(); WRITES_PAIRS && i < count; i += LOCAL_SIZE) {
    target[first + i] = finished(target[first + i]);
  }
}
