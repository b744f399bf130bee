// Figures as markup that needs no script. The page's style sheet gives them their colours.
#pragma once

#include <vector>

#include "report/document.h"
#include "results/series.h"

namespace vkbench::report {

/// Rate against size on logarithmic axes: a chart for each benchmark and type that was run at several sizes.
Figure size_charts(const std::vector<results::Curves>& runs);

/// For each benchmark and type, a bar for each run's best rate at the largest size.
Figure peak_bars(const std::vector<results::Curves>& runs);

}  // namespace vkbench::report
