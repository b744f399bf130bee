// Subgroup operations on the includer's lane_t, for any width from one source.
//
// A workgroup is cut into subgroups of LANES consecutive invocations. The host has counted the device's lanes,
// so nothing here reads gl_SubgroupSize. One of these is defined:
//   LANES_arithmetic  the device's subgroups, with the driver's own sums
//   LANES_shuffle     the device's subgroups, with everything made of shuffles
//   LANES_emulated    the shuffles go through shared memory
//   LANES_single      each invocation is its own subgroup, which needs neither
// Since the emulation has barriers, the whole workgroup must call these functions together.

layout(constant_id = 1) const uint LANES = 1;
const uint SUBGROUPS = LOCAL_SIZE / LANES;

uint lane() { return thread() % LANES; }
uint subgroup() { return thread() / LANES; }

#ifdef LANES_arithmetic
#extension GL_KHR_shader_subgroup_arithmetic : require

lane_t lanes_sum(lane_t value) { return subgroupAdd(value); }

lane_t lanes_sum_before(lane_t value, out lane_t total) {
  total = subgroupAdd(value);
  return subgroupExclusiveAdd(value);
}

#else

#ifdef LANES_shuffle
#extension GL_KHR_shader_subgroup_shuffle : require

lane_t lanes_xor(lane_t value, uint mask) { return subgroupShuffleXor(value, mask); }

#elif defined(LANES_single)

lane_t lanes_xor(lane_t value, uint mask) { return value; }

#else

shared lane_t lane_values[LOCAL_SIZE];

lane_t lanes_xor(lane_t value, uint mask) {
  barrier();  // the previous exchange has been read
  lane_values[thread()] = value;
  barrier();
  return lane_values[thread() ^ mask];
}

#endif

// Runs `step` with `bit` as each bit of a lane's number. Not a loop, which some compilers leave rolled.
#define EACH_LANE_BIT(step) \
  LANE_BIT(1, step) LANE_BIT(2, step) LANE_BIT(4, step) LANE_BIT(8, step) \
  LANE_BIT(16, step) LANE_BIT(32, step) LANE_BIT(64, step)
#define LANE_BIT(value, step) if (value < LANES) { const uint bit = value; step; }

void add_neighbours(uint bit, inout lane_t before, inout lane_t total) {
  const lane_t neighbours = lanes_xor(total, bit);
  before += (lane() & bit) != 0 ? neighbours : lane_t(0);
  total += neighbours;
}

// Returns the sum of the lanes before the caller's, and that of all in `total`.
lane_t lanes_sum_before(lane_t value, out lane_t total) {
  lane_t before = lane_t(0);
  total = value;
  EACH_LANE_BIT(add_neighbours(bit, before, total))
  return before;
}

lane_t lanes_sum(lane_t value) {
  lane_t total;
  lanes_sum_before(value, total);
  return total;
}

lane_t lanes_min(lane_t value) {
  EACH_LANE_BIT(value = min(value, lanes_xor(value, bit)))
  return value;
}

#endif
