// A prefix sum across the teams of a workgroup, which may outnumber a team's lanes.

shared lane_t team_sums[2 * TEAMS];

// Given each team's sum, returns the sum of the teams before the caller's, and that of all in `total`.
// There must be a barrier between two calls.
lane_t teams_sum_before(lane_t team_sum, out lane_t total) {
  if (lane() == 0) {
    team_sums[team()] = team_sum;
  }
  barrier();
  if (TEAMS <= LANES) {
    // Each team adds them up for itself, which is quicker than another barrier.
    const lane_t each = lane() < TEAMS ? team_sums[lane()] : lane_t(0);
    total = lanes_sum(each);
    return lanes_sum(lane() < team() ? each : lane_t(0));
  }
  // Doubling steps, back and forth between the halves of the array.
  uint from = 0;
  for (uint reach = 1; reach < TEAMS; reach *= 2) {
    const uint t = thread();
    if (t < TEAMS) {
      team_sums[TEAMS - from + t] = team_sums[from + t] + (t >= reach ? team_sums[from + t - reach] : lane_t(0));
    }
    from = TEAMS - from;
    barrier();
  }
  total = team_sums[from + TEAMS - 1];
  return team() > 0 ? team_sums[from + team() - 1] : lane_t(0);
}
