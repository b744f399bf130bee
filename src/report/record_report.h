#pragma once

#include <string>
#include <vector>

#include "report/document.h"
#include "results/record.h"

namespace vkbench::report {

/// What a reader must know before trusting a run's numbers: a software device, a run cut short.
std::vector<std::string> warnings(const results::Record& record);

/// Why a row has no rate, or what to bear in mind about the one it has.
std::string remarks(const results::Row& row);

/// The device, then a table of `rows` for each benchmark. The document may walk them again when it is
/// written.
Document describe(const results::Record& record, const results::Rows& rows);

}  // namespace vkbench::report
