// What a run's rows add up to.
#pragma once

#include "report/document.h"
#include "results/record.h"

namespace vkbench::report {

/// For each piece of work that several variants did: the quickest on the device, and its gain over those on
/// the CPU.
Table winners(const results::Rows& rows);

/// The device in a few lines: one for each headline that the rows have.
Table summary(const results::Rows& rows);

}  // namespace vkbench::report
