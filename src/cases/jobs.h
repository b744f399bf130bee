#pragma once

#include <string>
#include <vector>

#include "cases/job.h"
#include "support/lazy_list.h"

namespace vkbench::cases {

std::string id_of(const Case& c);

/// Its id of version 1, if that was another; otherwise empty.
std::string former_id_of(Case c);

/// The jobs of a run.
using Jobs = LazyList<Job>;

/// Keeps one copy of what jobs that differ only in size share, so that a long sweep takes little memory.
Jobs compacted(std::vector<Job> jobs);

}  // namespace vkbench::cases
