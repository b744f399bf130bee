// Finds each item's place among sorted keys, by a binary tree in shared memory. The children of node k are 2k and
// 2k + 1, so the upper levels have no bank conflicts. The leaves repeat the keys in order.

key_t node_key(uint node) { return staged_key(CAPACITY + node); }

// Every one of the `leaves`, a power of two above 1, must be planted before a barrier.
void plant(uint leaf, uint leaves, key_t key) {
  stage_key(CAPACITY + leaves + leaf, key);
  if (leaf > 0) {
    stage_key(CAPACITY + (leaves + leaf >> findLSB(leaf) + 1), key);
  }
}

// Items are searched for a batch at a time. More at once would take registers, and so leave fewer workgroups resident.
const uint SEARCH_BATCH = WORDS == 1 ? 8 : 4;
const uint SEARCHES = (ITEMS + SEARCH_BATCH - 1) / SEARCH_BATCH;

bool in_search(uint i, uint search) { return i % SEARCHES == search; }

// Sets the `slots` of one batch to the node of the last leaf that is not above each item. The first leaf must be
// above none.
void find_leaves(uint search, uint leaves) {
  [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
    if (in_search(i, search)) {
      slots[i] = less(items[i].key, node_key(1)) ? 2 : 3;
    }
  }
  [[dont_unroll]] for (uint width = 2; width < leaves; width *= 2) {
    [[unroll]] for (uint i = 0; i < ITEMS; ++i) {
      if (in_search(i, search)) {
        slots[i] = 2 * slots[i] + (less(items[i].key, node_key(slots[i])) ? 0 : 1);
      }
    }
  }
}
