// A bitonic sort by one workgroup, for the keys that no digit spreads out. Its time does not depend on them.

// The columns of `count` keys, some of which may be all padding.
uint column_count(uint count, uint log_span) { return ((count - 1 >> log_span) + 1) << (log_span - LOG_KEYS); }

// Every place past the keys stands for the one key of padding that follows them.
void merge_staged(uint count, uint log_span, uint levels, bool flip) {
  [[dont_unroll]] for (uint index = thread(); index < column_count(count, log_span); index += LOCAL_SIZE) {
    const Column column = column_at(index, log_span, flip);
    if (column.lower >= count) {
      break;
    }
    [[unroll]] for (uint i = 0; i < KEYS; ++i) {
      keys[i] = staged[swizzle(min(place(column, i), count))];
    }
    if (flip && log_span == LOG_KEYS) {
      sort_registers();
    } else {
      merge_registers(levels, flip);
    }
    [[unroll]] for (uint i = 0; i < KEYS; ++i) {
      staged[swizzle(min(place(column, i), count))] = keys[i];
    }
  }
  barrier();
}

// Sorts `count` keys that have been staged at swizzled places. If they are `bitonic`, the last merge is enough.
void sort_staged(uint count, bool bitonic) {
  if (thread() == 0) {
    staged[swizzle(count)] = PADDING;
  }
  barrier();
  const uint log_count = max(findMSB(count - 1) + 1, LOG_KEYS);
  [[dont_unroll]] for (uint log_width = bitonic ? log_count : LOG_KEYS; log_width <= log_count; ++log_width) {
    [[dont_unroll]] for (uint log_span = log_width; log_span > 0;) {
      // The first pass takes the odd levels, so that the last has whole registers.
      const uint levels = (log_span - 1) % LOG_KEYS + 1;
      merge_staged(count, log_span, levels, log_span == log_width && !bitonic);
      log_span -= levels;
    }
  }
}

#ifdef SORTS_IN_TARGET
// One level of a merge that is too wide for shared memory.
void merge_target(uint first, uint count, uint log_span, bool flip) {
  const uint half_span = 1u << log_span - 1;
  [[dont_unroll]] for (uint upper = half_span + thread(); upper < count; upper += LOCAL_SIZE) {
    if ((upper & half_span) != 0) {
      const uint lower = upper ^ (flip ? 2 * half_span - 1 : half_span);
      key_t low = target[first + lower];
      key_t high = target[first + upper];
      order(low, high);
      target[first + lower] = low;
      target[first + upper] = high;
    }
  }
  memoryBarrierBuffer();
  barrier();
}

// Sorts any number of keys in `target`, which the whole workgroup must be able to see.
void sort_target(uint first, uint count) {
  const uint log_chunk = count <= TILE ? findMSB(count) + 1 : findMSB(TILE);
  const uint log_count = max(findMSB(count - 1) + 1, log_chunk);
  [[dont_unroll]] for (uint log_width = log_chunk; log_width <= log_count; ++log_width) {
    [[dont_unroll]] for (uint log_span = log_width; log_span > log_chunk; --log_span) {
      merge_target(first, count, log_span, log_span == log_width);
    }
    [[dont_unroll]] for (uint done = 0; done < count; done += 1u << log_chunk) {
      const uint size = min(count - done, 1u << log_chunk);
      for (uint i = thread(); i < size; i += LOCAL_SIZE) {
        staged[swizzle(i)] = target[first + done + i];
      }
      // A short chunk is bitonic only with all of its padding, so it is sorted afresh.
      sort_staged(size, log_width > log_chunk && size == 1u << log_chunk);
      for (uint i = thread(); i < size; i += LOCAL_SIZE) {
        target[first + done + i] = staged[swizzle(i)];
      }
      memoryBarrierBuffer();
      barrier();
    }
  }
}
#endif
