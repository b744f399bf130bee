// Sorts staged records that are near their places. Each invocation sorts a window of ITEMS in its registers. Then
// the windows move back and forth by half their width, and merge their two halves, until none has anything to do.
// An odd ITEMS avoids bank conflicts.

const uint LOG_WIDTH = LOG_OF(ITEMS);
const uint WIDTH = 1u << LOG_WIDTH;
const uint SHORT_HALF = ITEMS / 2;
const uint LONG_HALF = ITEMS - SHORT_HALF;

// For odd and even rounds, the last in which a window merged.
shared uint busy_rounds[2];

// One level of Batcher's odd-even merge sort of WIDTH inputs, of which the items are those around the middle, with
// `left` before it. Every index is a constant once the loops are unrolled.
void merge_level(uint level, uint left) {
  [[unroll]] for (uint step = 0; step < LOG_WIDTH; ++step) {
    const uint gap = (1u << level) >> step;
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
      const uint wire = i + WIDTH / 2 - left;
      const bool is_lower = step == 0 ? (wire & gap) == 0 : (wire & gap) != 0;
      if (is_lower && (wire ^ wire + gap) < 2u << level && i + gap < ITEMS) {
        order(items[i], items[(i + gap) % ITEMS]);
      }
    }
  }
}

void load_window(uint first) {
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    items[i] = staged(first + i);
  }
}

void store_window(uint first) {
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    stage(first + i, items[i]);
  }
}

// Merges a window's first `left` records with the rest. Returns whether any window had to.
bool merge_round(uint round, bool has_window, uint first, uint left) {
  if (has_window && less(staged_key(first + left), staged_key(first + left - 1))) {
    load_window(first);
    merge_level(LOG_WIDTH - 1, left);
    store_window(first);
    busy_rounds[round % 2] = round;
  }
  barrier();
  return busy_rounds[round % 2] == round;
}

void sort_windows(uint windows) {
  const uint first = thread() * ITEMS;
  if (thread() < windows) {
    load_window(first);
    [[unroll]] for (uint level = 0; level < LOG_WIDTH; ++level) {
      merge_level(level, SHORT_HALF);
    }
    store_window(first);
  }
  if (thread() < 2) {
    busy_rounds[thread()] = 0;
  }
  barrier();
  [[dont_unroll]] for (uint round = 1;; round += 2) {
    if (!merge_round(round, thread() + 1 < windows, first + SHORT_HALF, LONG_HALF)) {
      break;
    }
    if (!merge_round(round + 1, thread() < windows, first, SHORT_HALF)) {
      break;
    }
  }
}
