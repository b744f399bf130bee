#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "results/record.h"

namespace vkbench::results {

/// The fewest rounds whose order statistics can bound a median at 95%.
inline constexpr std::size_t kRoundsForInterval = 6;

/// `values` must not be empty.
double median(std::vector<double> values);

std::vector<double> round_medians(const Rounds& rounds);

/// Samples within a round share their disturbances, so the interval comes from the rounds' medians alone.
/// It assumes no distribution, and reaches at least `timer_step` to either side.
Seconds summarize(const Rounds& rounds, double timer_step);

/// The relative change from the first third of the rounds to the last, if it is over 2% and the two
/// do not overlap.
std::optional<double> drift(const Rounds& rounds, double timer_step);

}  // namespace vkbench::results
