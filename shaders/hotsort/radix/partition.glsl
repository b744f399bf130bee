// Finds the bins of a tile of a segment's keys, in the same way for counting as for scattering.
// Tiles begin at multiples of TILE, so a segment's first and last are partly another's.

layout(binding = 0) readonly buffer SourceVectors { uvec4 source_vectors[]; };
layout(binding = 2) restrict BUCKETS_ACCESS buffer Buckets { Bucket buckets[]; };

// For each bin of each segment a count, which is zero between launches, and a cursor.
// For each tile that the scatter has a workgroup for, the segment that owns it.
layout(binding = 3) restrict coherent buffer Tables { uint tables[]; };

// Each invocation has this many consecutive bins when they are summed.
const uint OWN_BINS = (BINS + LOCAL_SIZE - 1) / LOCAL_SIZE;

// A binary tree: the children of node k are 2k and 2k + 1, so its upper levels have no bank conflicts.
shared key_t tree_keys[BINS];
shared uint tree_ties[BINS];

// What this workgroup works on.
uint segment;  // within its level
uint segment_start;
uint segment_end;
uint bins;
uint oversampling;
bool all_equal;  // and so in need of no splitting, however many
Digit digit;

key_t items[ITEMS];
uint item_bins[ITEMS];

uint own_bin(uint i) { return thread() * OWN_BINS + i; }
uint child(uint bin) { return first_bucket + segment * stride + bin; }
uint counter(uint bin) { return segment * stride + bin; }

uint bins_for(uint size, uint mean) { return mean == 0 ? stride : min(size / mean + 1, stride); }

uint tree_depth() { return findMSB(bins - 1) + 1; }
uint node_of(uint bin) { return (bin + (1u << tree_depth())) >> findLSB(bin) + 1; }

// Needs a barrier before the first tile.
void load_segment(bool use_splitters) {
  const uint self = first_segment + segment;
  segment_start = buckets[self].start;
  segment_end = buckets[self].end;
  oversampling = use_splitters ? buckets[self].oversampling : 0;
  all_equal = buckets[self].low == buckets[self].high;
  bins = bins_for(all_equal ? 0 : segment_end - segment_start, oversampling > 0 ? wanted / 2 : wanted);
  digit = digit_of(key_of(buckets[self].low), key_of(buckets[self].high), bins);
  if (oversampling > 0) {
    [[dont_unroll]] for (uint bin = thread() + 1; bin < 1u << tree_depth(); bin += LOCAL_SIZE) {
      tree_keys[node_of(bin)] = bin < bins ? key_of(buckets[child(bin)].low) : PADDING;
      tree_ties[node_of(bin)] = buckets[child(min(bin, bins - 1))].ties;
    }
  }
}

#ifdef TYPE_u32
const uint WIDTH = 4;
key_t element(uvec4 vector, uint i) { return vector[i]; }
#else
const uint WIDTH = 2;
key_t element(uvec4 vector, uint i) { return i == 0 ? vector.xy : vector.zw; }
#endif

uint position_of(uint tile, uint i) { return tile * TILE + (i / WIDTH * LOCAL_SIZE + thread()) * WIDTH + i % WIDTH; }

uvec4 load_vector(uint position) { return source_vectors[min(max(position, segment_start), segment_end - 1) / WIDTH]; }

// Leaves the bins at the items' staged places. It takes a vector at a time, to need few registers.
void search_tree(uint tile) {
  [[dont_unroll]] for (uint first = 0; first < ITEMS; first += WIDTH) {
    const uint position = position_of(tile, first);
    const uvec4 vector = load_vector(position);
    uvec4 nodes = uvec4(1);
    [[dont_unroll]] for (uint level = tree_depth(); level > 0; --level) {
      [[unroll]] for (uint i = 0; i < WIDTH; ++i) {
        nodes[i] = 2 * nodes[i] + (less(as_key(element(vector, i), position + i), tree_keys[nodes[i]]) ? 0 : 1);
      }
    }
    [[unroll]] for (uint i = 0; i < WIDTH; ++i) {
      const uint bin = min(nodes[i] - (1u << tree_depth()), bins - 1);
      const uint node = node_of(max(bin, 1));
      const uint drawn = drawn_rank(tree_ties[node], position + i) >> findLSB(oversampling);
      const bool ties = tree_keys[node] == as_key(element(vector, i), position + i);
      staged[(first + i) * LOCAL_SIZE + thread()] = key_t(ties ? drawn : bin);
    }
  }
}

// Fills `items` and `item_bins`, from a segment that is not empty.
void load_tile(uint tile) {
  if (oversampling > 0) {
    search_tree(tile);
  }
  [[unroll]] for (uint i = 0; i < ITEMS; i += WIDTH) {
    const uvec4 vector = load_vector(position_of(tile, i));
    [[unroll]] for (uint j = i; j < i + WIDTH; ++j) {
      items[j] = as_key(element(vector, j - i), position_of(tile, j));
    }
  }
  if (oversampling > 0) {
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
      item_bins[i] = uint(staged[i * LOCAL_SIZE + thread()]);
    }
  } else {
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
      item_bins[i] = bin_of(digit, items[i]);
    }
  }
  if (tile * TILE < segment_start || (tile + 1) * TILE > segment_end) {
    const uint offset = position_of(tile, 0) - segment_start;
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
      const bool inside = offset + i / WIDTH * LOCAL_SIZE * WIDTH + i % WIDTH < segment_end - segment_start;
      item_bins[i] = inside ? item_bins[i] : spare_bin();
    }
  }
}
