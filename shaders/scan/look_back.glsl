// How a tile of the single-pass scan learns the sum of the tiles before it: decoupled look-back with the
// fallback of Smith, Levien and Owens (SPAA 2025). No workgroup needs another to make progress.
#extension GL_KHR_memory_scope_semantics : require

layout(constant_id = 4) const uint WINDOW = 1;  // predecessors polled at once; at most LOCAL_SIZE
layout(constant_id = 5) const uint POLLS = 1;   // before falling back; 0 makes every tile fall back once

// A tile's state is two words on a cache line of their own. Each has half of the value beside its own tag,
// so a reader that finds equal tags has a whole value, and relaxed 32-bit atomics need no further ordering.
// A tag is a kind and the number of the launch. Every launch rewrites every state, so those of the launch
// before read as missing, and nothing has to be cleared in between.
const uint LINE_WORDS = 32;
const uint MISSING = 0;
const uint TILE_SUM = 1;
const uint PREFIX_SUM = 2;  // of the tile and all before it

const uint TICKET_BITS = 28;

layout(binding = 2) coherent restrict buffer State {
  uint next_ticket;  // the launch in the top bits, the next tile below
  uint launches;
  uint fallbacks;
  uint padding[LINE_WORDS - 3];
  uint states[];
};

shared uint ticket;
shared uint window_kinds[WINDOW];
shared lane_t window_values[WINDOW];

// Tiles go to workgroups in the order that these start, so a tile's predecessors are all under way.
uint claim_tile(out uint launch) {
  if (thread() == 0) {
    ticket = atomicAdd(next_ticket, 1);
    if (ticket % (1u << TICKET_BITS) == tiles - 1) {
      atomicAdd(next_ticket, (1u << TICKET_BITS) - tiles);
      atomicAdd(launches, 1);
    }
  }
  barrier();
  launch = ticket >> TICKET_BITS;
  return ticket % (1u << TICKET_BITS);
}

void publish(uint tile, uint launch, uint kind, lane_t value) {
  if (thread() == 0) {
    const uint tag = (launch << 2 | kind) << 16;
    const uint bits = to_bits(value);
    atomicStore(states[tile * LINE_WORDS], tag | (bits & 0xffff), gl_ScopeDevice, 0, gl_SemanticsRelaxed);
    atomicStore(states[tile * LINE_WORDS + 1], tag | bits >> 16, gl_ScopeDevice, 0, gl_SemanticsRelaxed);
  }
}

// Returns the kind of a tile's state. A missing one has the value 0.
uint poll(uint tile, uint launch, uint polls, out lane_t value) {
  for (uint i = 0; i < polls; ++i) {
    const uint low = atomicLoad(states[tile * LINE_WORDS], gl_ScopeDevice, 0, gl_SemanticsRelaxed);
    const uint high = atomicLoad(states[tile * LINE_WORDS + 1], gl_ScopeDevice, 0, gl_SemanticsRelaxed);
    const uint tag = low >> 16;
    if (tag == high >> 16 && tag >> 2 == launch && (tag & 3) != MISSING) {
      value = from_bits(high << 16 | (low & 0xffff));
      return tag & 3;
    }
  }
  value = lane_t(0);
  return MISSING;
}

// Adds the window's values up to the first that is not a TILE_SUM, and returns its place, or WINDOW.
uint add_window(inout lane_t sum) {
  uint stop = WINDOW;
  for (uint i = lane(); i < WINDOW; i += LANES) {
    stop = window_kinds[i] != TILE_SUM ? min(stop, i) : stop;
  }
  stop = uint(lanes_min(lane_t(stop)));
  lane_t part = lane_t(0);
  for (uint i = lane(); i < WINDOW; i += LANES) {
    part += i <= stop ? window_values[i] : lane_t(0);
  }
  sum += lanes_sum(part);
  return stop;
}

lane_t look_back(uint tile, uint launch) {
  lane_t sum = lane_t(0);
  uint polls = POLLS == 0 && thread() > 0 ? 1 : POLLS;
  // Every invocation computes the same `remaining` from shared memory, so the barriers are reached together.
  for (uint remaining = tile; remaining > 0;) {
    if (thread() < WINDOW) {
      lane_t value = lane_t(0);
      window_kinds[thread()] = thread() < remaining ? poll(remaining - 1 - thread(), launch, polls, value) : PREFIX_SUM;
      window_values[thread()] = value;
    }
    barrier();
    const uint stop = add_window(sum);
    const uint kind = stop < WINDOW ? window_kinds[stop] : TILE_SUM;
    if (kind == PREFIX_SUM) {
      break;
    }
    barrier();  // the window has been read
    remaining -= min(stop + 1, WINDOW);
    if (kind == MISSING) {
      sum += reduce_tile(remaining);
      polls = 1;  // the others have had just as long
      if (thread() == 0) {
        atomicAdd(fallbacks, 1);
      }
    }
  }
  return sum;
}
