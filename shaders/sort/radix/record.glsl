// What is sorted, whatever its type. The host gives a type's traits as constants, and the words that a type does
// not use cost nothing. docs/sort.md describes the algorithm.

#define lane_t uint
#include "common/lanes.glsl"
#include "common/subgroup_sums.glsl"

layout(constant_id = 2) const uint ITEMS = 1;      // records for each invocation
layout(constant_id = 3) const uint KEY_WORDS = 1;  // of the caller's keys
layout(constant_id = 4) const bool PAIRS = false;
layout(constant_id = 5) const bool CARRIES = false;  // values travel with their keys, and are not fetched at the end
layout(constant_id = 6) const uint LEAVES = 2;       // of the search tree

// A key is an unsigned number, low word first. A pair's has its position in the input below the caller's key,
// so no two are equal and the sort is stable.
#define key_t uvec3
const uint WORDS = PAIRS ? KEY_WORDS + 1 : KEY_WORDS;
const key_t LARGEST = key_t(~0u, WORDS > 1 ? ~0u : 0, WORDS > 2 ? ~0u : 0);

struct Record {
  key_t key;
  uvec2 value;
};

#ifdef COMPARE_int64
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
bool less(uvec2 a, uvec2 b) { return packUint2x32(a) < packUint2x32(b); }
#else
bool less(uvec2 a, uvec2 b) { return mix(a.y < b.y, a.x < b.x, a.y == b.y); }
#endif

// These select with mix(), because the operators of GLSL would branch.
bool less(key_t a, key_t b) {
  return WORDS == 1 ? a.x < b.x : WORDS == 2 ? less(a.xy, b.xy) : mix(a.z < b.z, less(a.xy, b.xy), a.z == b.z);
}

Record either(Record a, Record b, bool second) {
  return Record(mix(a.key, b.key, bvec3(second)), mix(a.value, b.value, bvec2(second)));
}

void order(inout Record a, inout Record b) {
  const bool swap = less(b.key, a.key);
  const Record low = WORDS == 1 ? Record(min(a.key, b.key), a.value) : either(a, b, swap);
  b = WORDS == 1 ? Record(max(a.key, b.key), b.value) : either(b, a, swap);
  a = low;
}

// The workgroup's records in registers, and a word for each on its way to a place in shared memory.
const uint CAPACITY = LOCAL_SIZE * ITEMS;
Record items[ITEMS];
uint slots[ITEMS];

// Shared memory has a place for each item, one that takes those to be dropped, and then the keys of the tree.
const uint NOWHERE = CAPACITY;
const uint KEY_PLACES = CAPACITY + 2 * LEAVES;
shared uvec2 staged_two_words[WORDS > 1 ? KEY_PLACES : 1];
shared uint staged_odd_word[WORDS != 2 ? KEY_PLACES : 1];
shared uint staged_low_values[CARRIES ? CAPACITY + 1 : 1];
shared uint staged_high_values[CARRIES && KEY_WORDS == 2 ? CAPACITY + 1 : 1];

key_t staged_key(uint place) {
  const uint odd_word = WORDS != 2 ? staged_odd_word[place] : 0;
  return WORDS > 1 ? key_t(staged_two_words[place], odd_word) : key_t(odd_word, 0, 0);
}

void stage_key(uint place, key_t key) {
  if (WORDS > 1) {
    staged_two_words[place] = key.xy;
  }
  if (WORDS != 2) {
    staged_odd_word[place] = WORDS == 1 ? key.x : key.z;
  }
}

Record staged(uint place) {
  return Record(staged_key(place), uvec2(CARRIES ? staged_low_values[place] : 0,
                                         CARRIES && KEY_WORDS == 2 ? staged_high_values[place] : 0));
}

void stage(uint place, Record record) {
  stage_key(place, record.key);
  if (CARRIES) {
    staged_low_values[place] = record.value.x;
  }
  if (CARRIES && KEY_WORDS == 2) {
    staged_high_values[place] = record.value.y;
  }
}

// The sum of `value` over the invocations before this one. There must be a barrier between two calls.
// Keep it out of branches that depend on data: NVIDIA's compiler makes shuffles there many times as slow.
uint group_sum_before(uint value, out uint total) {
  uint subgroup_sum;
  const uint earlier_lanes = lanes_sum_before(value, subgroup_sum);
  return earlier_lanes + subgroups_sum_before(subgroup_sum, total);
}
