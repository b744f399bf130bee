// A prefix sum across the subgroups of a workgroup, which may outnumber a subgroup's lanes.

shared lane_t subgroup_sums[2 * SUBGROUPS];

// Given each subgroup's sum, returns the sum of the subgroups before the caller's, and that of all in `total`.
// There must be a barrier between two calls.
lane_t subgroups_sum_before(lane_t subgroup_sum, out lane_t total) {
  if (lane() == 0) {
    subgroup_sums[subgroup()] = subgroup_sum;
  }
  barrier();
  if (SUBGROUPS <= LANES) {
    // Each subgroup adds them up for itself, which is quicker than another barrier.
    const lane_t each = lane() < SUBGROUPS ? subgroup_sums[lane()] : lane_t(0);
    total = lanes_sum(each);
    return lanes_sum(lane() < subgroup() ? each : lane_t(0));
  }
  // Doubling steps, back and forth between the halves of the array.
  uint from = 0;
  for (uint reach = 1; reach < SUBGROUPS; reach *= 2) {
    const uint t = thread();
    if (t < SUBGROUPS) {
      subgroup_sums[SUBGROUPS - from + t] = subgroup_sums[from + t] + (t >= reach ? subgroup_sums[from + t - reach] : lane_t(0));
    }
    from = SUBGROUPS - from;
    barrier();
  }
  total = subgroup_sums[from + SUBGROUPS - 1];
  return subgroup() > 0 ? subgroup_sums[from + subgroup() - 1] : lane_t(0);
}
