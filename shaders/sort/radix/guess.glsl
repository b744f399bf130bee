// Guesses where in its block each key belongs, as one of BINS bins. A bad guess costs time and nothing else.
// All that is known of the keys is a random one for each invocation, its probe.

layout(constant_id = 7) const uint OWN_BINS = 1;  // for each invocation; an odd number avoids bank conflicts

const uint BINS = LOCAL_SIZE * OWN_BINS;
const uint BINS_PER_KNOT = BINS / LEAVES;

// Keys are counted in the low half, and probes in the high half.
shared uint tallies[BINS];
shared bool is_crowded;

shared uint least_words[WORDS];
shared uint greatest_words[WORDS];

shared uint knots_of_rank[LEAVES];
shared float knot_fractions[LEAVES + 1];

key_t origin;
vec3 scale;

// Needs a barrier before the rest.
void clear_guesses() {
  [[unroll]] for (uint i = 0; i < OWN_BINS; ++i) {
    tallies[i * LOCAL_SIZE + thread()] = 0;
  }
  if (thread() < LEAVES) {
    knots_of_rank[thread()] = 0;
  }
  if (thread() < WORDS) {
    least_words[thread()] = ~0u;
    greatest_words[thread()] = 0;
    is_crowded = false;
  }
}

// Each word is measured by itself, so the unused values between the fields of a compound key take up no bins.
void measure_range(key_t probe) {
  [[unroll]] for (uint word = 0; word < WORDS; ++word) {
    const uint least = lanes_min(probe[word]);
    const uint greatest = ~lanes_min(~probe[word]);
    if (lane() == 0) {
      atomicMin(least_words[word], least);
      atomicMax(greatest_words[word], greatest);
    }
  }
  barrier();
  [[unroll]] for (uint word = 0; word < WORDS; ++word) {
    const uint margin = (greatest_words[word] - least_words[word]) / 64;  // for keys beyond the probes
    origin[word] = max(least_words[word], margin) - margin;
    scale[word] = 1 / (float(greatest_words[word] - origin[word]) + float(margin + 1));
  }
}

// How far through the range a key is, from 0 to 1.
float fraction_of(key_t key) {
  float fraction = 0.5;
  [[unroll]] for (uint word = 0; word < WORDS; ++word) {
    const float within = clamp((float(key[word] - origin[word]) + fraction) * scale[word], 0, 1);
    fraction = key[word] < origin[word] ? 0 : within;
  }
  return fraction;
}

uint linear_bin(key_t key) { return uint(fraction_of(key) * (float(BINS) - 0.5)); }

// Whether equal bins would leave many different keys in one.
bool would_crowd(key_t probe, uint count) {
  const uint CROWD = 64;          // so many keys in one bin are worth the search for knots
  const uint LEAST_EVIDENCE = 5;  // probes in one bin, which chance alone seldom gives
  const uint earlier_probes = atomicAdd(tallies[linear_bin(probe)], 0x10000) >> 16;
  const bool one_key_to_a_bin = !PAIRS && scale.x * BINS > 2 && (WORDS == 1 || scale.y > 0.75);
  if (earlier_probes >= LEAST_EVIDENCE && earlier_probes * count >= CROWD * LOCAL_SIZE && !one_key_to_a_bin) {
    is_crowded = true;
  }
  barrier();
  return is_crowded;
}

// Plants the tree with LEAVES of the probes, in order, but zero for the first. It overwrites staged keys.
// For the invocations below LEAVES it returns one knot's rank.
uint plant_knots(key_t probe, out key_t knot) {
  if (thread() % (LOCAL_SIZE / LEAVES) == 0) {
    stage_key(thread() / (LOCAL_SIZE / LEAVES), thread() == 0 ? key_t(0) : probe);
  }
  barrier();
  knot = staged_key(thread());
  uint rank = 0;
  if (thread() < LEAVES) {
    const uint UNROLLED = 8;
    [[dont_unroll]] for (uint first = 0; first < LEAVES; first += UNROLLED) {
      [[unroll]] for (uint i = 0; i < UNROLLED; ++i) {
        rank += uint(less(staged_key(first + i), knot));
      }
    }
    rank += atomicAdd(knots_of_rank[rank], 1);
    plant(rank, LEAVES, knot);
  }
  return rank;
}

// Between two knots the guess is linear. Keys that equal a knot have a bin to themselves, as they may be many.
uint bin_by_knots(key_t key, uint node) {
  const uint knot = node - LEAVES;
  const float from = knot_fractions[knot];
  const float within = clamp((fraction_of(key) - from) / (knot_fractions[knot + 1] - from + 1e-30), 0, 1);
  const uint bin = 1 + uint(within * (float(BINS_PER_KNOT) - 1.5));
  return knot * BINS_PER_KNOT + (!PAIRS && key == node_key(node) ? 0 : bin);
}

// Sets `slots` to the bins of the `count` items, in the invocations that have any.
void guess_bins(key_t probe, uint count, bool has_items) {
  measure_range(probe);
  if (would_crowd(probe, count)) {
    key_t knot;
    const uint rank = plant_knots(probe, knot);
    if (thread() < LEAVES) {
      knot_fractions[rank] = fraction_of(knot);
      knot_fractions[LEAVES] = 1;
    }
    barrier();
    if (has_items) {
      [[unroll]] for (uint search = 0; search < SEARCHES; ++search) {
        find_leaves(search, LEAVES);
        [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
          if (in_search(i, search)) {
            slots[i] = bin_by_knots(items[i].key, slots[i]);
          }
        }
      }
    }
  } else if (has_items) {
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
      slots[i] = linear_bin(items[i].key);
    }
  }
}
