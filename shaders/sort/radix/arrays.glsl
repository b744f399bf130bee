// The push constants of every kernel, and records in buffers.
//
// The caller's pair is a key and then a value. Between the first read and the last write, its position stands in
// for the low word of its value. That word travels in `side`, or else `side` is the input, to fetch values from.

layout(push_constant) uniform Constants {
  uint level;
  uint groups;         // that the host asked for
  uint first_segment;  // places in the tables
  uint first_bucket;
  uint first_tile;
  uint first_counter;
  uint wanted;        // the mean size of this level's buckets; for small.comp, all the keys
  uint most_bins;     // of a segment
  uint oversampling;  // the most samples for each bin
  uint tile_size;
  uint room;  // for a bucket, in sixteenths of its expected size; 0 to count first
  uint side_source;
  uint side_target;
  bool reads_input;
  uint sign_flip;      // XORed into every 32-bit key to make it sort as unsigned
  uint negative_flip;  // and into those with the sign bit, first
}
p;

const uint ELEMENT_WORDS = PAIRS ? 2 * KEY_WORDS : KEY_WORDS;

layout(binding = 0) readonly buffer Source1 { uint source1[]; };
layout(binding = 0) readonly buffer Source2 { uvec2 source2[]; };
layout(binding = 0) readonly buffer Source4 { uvec4 source4[]; };
layout(binding = 1) writeonly buffer Target1 { uint target1[]; };
layout(binding = 1) writeonly buffer Target2 { uvec2 target2[]; };
layout(binding = 1) writeonly buffer Target4 { uvec4 target4[]; };
layout(binding = 3) readonly buffer SideSource { uint side_source[]; };
#ifdef WRITES_SIDE
layout(binding = 3) writeonly buffer SideTarget { uint side_target[]; };
#endif

uint flip_negative(uint word) { return word ^ uint(int(word) >> 31) & p.negative_flip; }

// Keys stay as the caller has them in every buffer, so that all levels read alike.
Record load(uint i) {
  if (ELEMENT_WORDS == 1) {
    return Record(key_t(flip_negative(source1[i]) ^ p.sign_flip, 0, 0), uvec2(0));
  }
  if (!PAIRS) {
    return Record(key_t(source2[i], 0), uvec2(0));
  }
  const uvec4 pair = KEY_WORDS == 1 ? uvec4(source2[i], 0, 0).xzyw : source4[i];
  const uint aside = CARRIES ? side_source[p.reads_input ? 0 : p.side_source + i] : 0;
  return Record(key_t(p.reads_input ? i : pair.z, pair.xy), uvec2(p.reads_input ? pair.z : aside, pair.w));
}

void store_element(uint i, key_t key, uvec2 value) {
  if (ELEMENT_WORDS == 1) {
    target1[i] = flip_negative(key.x ^ p.sign_flip);
  } else if (ELEMENT_WORDS == 2) {
    target2[i] = PAIRS ? uvec2(key.y, value.x) : key.xy;
  } else {
    target4[i] = uvec4(key.yz, value);
  }
}

#ifdef WRITES_SIDE
void store_for_next_level(uint i, Record record) {
  store_element(i, record.key, uvec2(record.key.x, record.value.y));
  if (CARRIES) {
    side_target[p.side_target + i] = record.value.x;
  }
}
#endif

uvec2 fetch_value(uint position) {
  const uint word = position * ELEMENT_WORDS + KEY_WORDS;
  return uvec2(side_source[word], KEY_WORDS == 2 ? side_source[word + 1] : 0);
}

// Writes a run of keys that were only counted.
void fill(uint start, uint count, key_t key) {
  for (uint i = thread(); !PAIRS && i < count; i += LOCAL_SIZE) {
    store_element(start + i, key, uvec2(0));
  }
}
