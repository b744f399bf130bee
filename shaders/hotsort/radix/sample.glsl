// Picks splitters from a sample that is sorted in shared memory.

// Leaves `samples` of the keys from `start` on staged and sorted.
void draw_sample(uint start, uint size, uint samples) {
  for (uint i = thread(); i < samples; i += LOCAL_SIZE) {
    staged[swizzle(i)] = draw_key(start, size, i);
  }
  sort_staged(samples, false);
}

uint samples_below(key_t key, bool or_equal, uint samples) {
  uint below = 0;
  [[dont_unroll]] for (uint step = 1u << findMSB(samples); step > 0; step /= 2) {
    const key_t probe = staged[swizzle(min(below + step, samples) - 1)];
    below += below + step <= samples && (or_equal ? !less(key, probe) : less(probe, key)) ? step : 0;
  }
  return below;
}

// `rank` is above 0.
Splitter splitter_at(uint rank, uint samples) {
  const key_t key = staged[swizzle(rank)];
  if (staged[swizzle(rank - 1)] != key && staged[swizzle(rank + 1)] != key) {
    return Splitter(key, rank | 1 << 16);
  }
  const uint below = samples_below(key, false, samples);
  return Splitter(key, below | samples_below(key, true, samples) - below << 16);
}
