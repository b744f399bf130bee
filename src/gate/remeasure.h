// One disturbed measurement must not fail a gate, so a case that looks slower is measured again.
#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "gate/verdict.h"

namespace vkbench::gate {

/// Measures the cases with these ids afresh. It gives a record for each side, which may have fewer rows,
/// as after an interrupt.
using Remeasure = std::function<std::vector<Record>(const std::set<std::string>& ids)>;

/// Measures slower and inconclusive cases twice more, and twice again if they stay so. The second
/// fastest measurement replaces the row, so that neither one disturbed nor one lucky measurement decides.
void remeasure_suspects(Record& run, const std::vector<Record>& baseline, const GateRules& rules,
                        const Remeasure& remeasure);

/// The same for two sides that are measured together, of which the first is the baseline. A faster case
/// is measured again too. The pair of measurements with the median ratio replaces the rows.
void remeasure_suspects(std::span<Record, 2> sides, const GateRules& rules, const Remeasure& remeasure);

}  // namespace vkbench::gate
