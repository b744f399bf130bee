// What a run's rows add up to.
#pragma once

#include "report/document.h"
#include "results/record.h"

namespace vkbench::report {

/// For each scan or sort that several variants did: the quickest on the device, and its gain over those on
/// the CPU.
Table winners(const results::Rows& rows);

/// The device in a few lines: peak rates, bandwidth, launch latency, scan as a share of copy, and the best
/// sorts.
Table summary(const results::Rows& rows);

}  // namespace vkbench::report
