// The whole sort of `limit` keys in one dispatch. Every workgroup draws the same sample, reads all of the keys,
// and sorts those between its own two splitters. That is less than the cost of another dispatch.
// variants: TYPE=u32,u64,u32x2 LANES=shuffle,emulated,single
#version 450
#extension GL_GOOGLE_include_directive : require
#define SORTS_IN_TARGET
#include "common/grid.glsl"
#include "hotsort/radix/common.glsl"
#include "hotsort/radix/digit.glsl"
#include "hotsort/radix/network.glsl"
#include "hotsort/radix/splitters.glsl"
#include "hotsort/radix/bucket.glsl"

const uint SAMPLES_PER_GROUP = 8;
const uint BATCH = 8;  // loads in flight

shared uint earlier_keys;
shared uint own_keys;

// No key is beyond these, and their ties are drawn on the inner side.
Splitter lower = Splitter(key_t(0), 0xffff);
Splitter upper = Splitter(PADDING, 0);

shared Splitter found[2];

// The sample is so small that an invocation for each of its keys can count the lesser and the equal ones.
void find_splitters() {
  const uint samples = groups * SAMPLES_PER_GROUP;
  const key_t key = draw_key(0, limit, min(thread(), samples));
  staged[thread()] = key;
  if (thread() < 2) {
    found[thread()] = thread() == 0 ? lower : upper;
  }
  barrier();
  if (thread() < samples) {
    uint below = 0;
    uint equal = 0;
    for (uint first = 0; first < samples; first += SAMPLES_PER_GROUP) {
      [[unroll]] for (uint i = 0; i < SAMPLES_PER_GROUP; ++i) {
        below += uint(less(staged[first + i], key));
        equal += uint(staged[first + i] == key);
      }
    }
    [[unroll]] for (uint side = 0; side < 2; ++side) {
      const uint rank = (group_index() + side) * SAMPLES_PER_GROUP;
      if (rank > 0 && rank - below < equal) {
        found[side] = Splitter(key, below | equal << 16);
      }
    }
  }
  barrier();
  lower = found[0];
  upper = found[1];
}

// Whether a key goes before the splitter in front of workgroup `group`.
bool goes_before(Splitter splitter, uint group, key_t key, uint position) {
  return precedes(key, drawn_rank(splitter.ties, position), splitter.key, group * SAMPLES_PER_GROUP);
}

// Counts the keys before the workgroup's own, and collects those: staged as far as they fit, or in `target`.
void collect(bool in_target, uint first) {
  barrier();
  if (thread() == 0) {
    earlier_keys = 0;
    own_keys = 0;
  }
  barrier();
  uint earlier = 0;
  [[dont_unroll]] for (uint base = thread(); base < limit; base += BATCH * LOCAL_SIZE) {
    key_t batch[BATCH];
    uint own = 0;  // a bit for each
    [[unroll]] for (uint i = 0; i < BATCH; ++i) {
      const uint position = base + i * LOCAL_SIZE;
      batch[i] = read_key(min(position, limit - 1));
      const bool before = goes_before(lower, group_index(), batch[i], position) && position < limit;
      const bool within = goes_before(upper, group_index() + 1, batch[i], position) && position < limit;
      earlier += uint(before);
      own |= uint(within != before) << i;
    }
    uint place = own != 0 ? atomicAdd(own_keys, bitCount(own)) : 0;
    [[unroll]] for (uint i = 0; i < BATCH; ++i) {
      const bool is_own = (own >> i & 1) != 0;
      if (in_target && is_own) {
        target[first + place] = batch[i];
      } else if (is_own) {
        staged[min(place, TILE)] = batch[i];
      }
      place += uint(is_own);
    }
  }
  atomicAdd(earlier_keys, earlier);
  if (in_target) {
    memoryBarrierBuffer();
  }
  barrier();
}

void main() {
  uint first = 0;
  uint count = limit;
  clear_bins();
  if (groups > 1) {
    find_splitters();
    collect(false, 0);
    first = earlier_keys;
    count = own_keys;
  }
  if (count == 0) {
    return;
  }
  if (groups > 1) {
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
      items[i] = staged[item_place(i)];
    }
  } else {
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
      items[i] = read_key(min(item_place(i), count - 1));
    }
  }
  barrier();
  if (!sort_items(first, count <= TILE ? count : 0, lower.key, upper.key) || count > TILE) {
    collect(true, first);
    sort_by_network(first, count);
  }
}
