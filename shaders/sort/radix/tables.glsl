// What the dispatches tell each other. These are views of one buffer, which radix_tables.h lays out.

// The keys from one splitter up to the next. The buckets of one level are the segments that the next one splits.
struct Bucket {
  // From the sample of its segment:
  key_t splitter;
  uint twins;  // how many of the segment's splitters before this one equal it, and above that, how many after
  // Once its level has settled. In the output it is `ties` copies of the splitter, and then `size` other keys.
  uint start;
  uint ties;
  uint size;
  uint first;  // where those lie now
  // As a segment:
  uint first_child;
  uint bins;
  uint region;  // where its children's keys go
  uint room;    // for each child
};

struct Tile {
  uint first;
  uint size;
  uint segment;
  uint to_redo;  // not of this tile: these make a list of the tiles to scatter again
};

// How much of a level's tables and buffer the segments have claimed.
struct Level {
  uint tiles;
  uint buckets;
  uint keys;
  uint to_redo;  // the length of that list
};

const uint MOST_LEVELS = 15;

layout(binding = 2) TABLES_ACCESS buffer Header {
  Level levels[MOST_LEVELS];
  uint seed;  // of the samples: the host draws it at random, and each launch changes it
};
layout(binding = 2) TABLES_ACCESS buffer Buckets { Bucket buckets[]; };
layout(binding = 2) TABLES_ACCESS buffer Tiles { Tile tiles[]; };
layout(binding = 2) TABLES_ACCESS buffer Counters { uint counters[]; };

// A segment has a row of counters of each kind, so that a tile's atomics on them are consecutive.
const uint KEPT = 0;        // keys for the bucket, whether or not they had room
const uint TIED = 1;        // keys that equal its splitter
const uint REDONE = 2;      // keys that the second scatter has placed
const uint OVERFLOWED = 3;  // of bin 0 only: whether any of the segment's buckets ran out of room
const uint COUNTER_KINDS = 4;

uint counter(Bucket segment, uint kind, uint bin) {
  return p.first_counter + (segment.first_child - p.first_bucket) * COUNTER_KINDS + kind * segment.bins + bin;
}

// It leaves out `to_redo`, which another workgroup may be writing.
Tile tile_at(uint index) {
  const uint place = p.first_tile + index;
  return Tile(tiles[place].first, tiles[place].size, tiles[place].segment, 0);
}

uint segment_count() { return p.level == 0 ? 1 : levels[p.level - 1].buckets; }
