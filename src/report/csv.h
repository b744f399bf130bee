#pragma once

#include <iosfwd>

#include "results/record.h"

namespace vkbench::report {

void write_csv_header(std::ostream& out);

/// A line for each of `rows`, which stand in place of the record's own.
void write_csv_lines(const results::Record& record, const results::Rows& rows, std::ostream& out);

}  // namespace vkbench::report
