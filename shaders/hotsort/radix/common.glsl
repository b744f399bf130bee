// What all kernels of the radix sort share. docs/benchmarks.md describes the algorithm.

#include "hotsort/key.glsl"
#define lane_t uint
#include "common/lanes.glsl"
#include "common/teams.glsl"
#include "hotsort/registers.glsl"

layout(constant_id = 3) const uint ITEMS = 1;  // keys for each invocation
layout(constant_id = 4) const uint BINS = 2;   // the most that this kernel counts
// Pairs are sorted as 64-bit keys, with their position in place of their value. That makes the sort stable.
layout(constant_id = 5) const bool READS_PAIRS = false;
layout(constant_id = 6) const bool WRITES_PAIRS = false;

const uint TILE = LOCAL_SIZE * ITEMS;

// A run of keys that belong together. The buckets of one level are the segments that the next one splits.
struct Bucket {
  uvec2 low;  // no key is outside low..high
  uvec2 high;
  uint start;
  uint end;
  uint ties;  // as a bucket: those of the splitter `low`
  // As a segment:
  uint counted;  // how many workgroups have finished counting; zero again after the last
  uint bins;
  uint oversampling;  // samples to each bin if it is split by splitters, or 0
};

layout(binding = 0) readonly buffer Source { key_t source[]; };
#ifdef SORTS_IN_TARGET
layout(binding = 1) coherent buffer Target { key_t target[]; };
#else
layout(binding = 1) restrict writeonly buffer Target { key_t target[]; };
#endif

layout(push_constant) uniform Constants {
  uint segments;
  uint groups;  // for each segment
  uint first_segment;
  uint first_bucket;
  uint stride;  // buckets that each segment has room for
  uint wanted;  // the mean size of a bucket to aim for; 0 to use all of `stride`
  uint limit;   // the largest size that is acceptable
  bool again;   // the second count, of the segments that the first found uneven
  uint first_count;  // places in `tables`
  uint first_cursor;
  uint first_owner;
};

// With room for padding after the keys.
shared key_t staged[TILE + 32];

key_t key_of(uvec2 words) { return key_t(words); }

#ifdef TYPE_u32
uvec2 words_of(key_t key) { return uvec2(key, 0); }
key_t as_key(key_t element, uint position) { return element; }
#else
uvec2 words_of(key_t key) { return key; }
key_t as_key(key_t element, uint position) { return READS_PAIRS ? key_t(position, element.x) : element; }
#endif

key_t read_key(uint i) { return as_key(source[i], i); }

// Items that are missing go through the motions in these bins, past the real ones, since a branch around each
// item would keep their latencies from overlapping.
const uint SPARE_BINS = 32;

uint spare_bin() { return BINS + thread() % SPARE_BINS; }

// A tally starts as the number of its bin and counts in its upper half, so adding to it gives a key's bin and its
// rank there in one register. A step that is the same for all would make NVIDIA's compiler branch around it.
uint tally_step(uint bin) { return bin < BINS ? 0x10000 : 0; }

uint multiply_high(uint a, uint b) {
  uint high, low;
  umulExtended(a, b, high, low);
  return high;
}

// The sum of `value` over the invocations before this one. There must be a barrier between two calls.
// Keep it out of branches that depend on data: NVIDIA's compiler makes shuffles there many times as slow.
uint group_sum_before(uint value, out uint total) {
  uint team_sum;
  const uint earlier_lanes = lanes_sum_before(value, team_sum);
  return earlier_lanes + teams_sum_before(team_sum, total);
}
