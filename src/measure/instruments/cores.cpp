#include "measure/instruments/cores.h"

#include <algorithm>
#include <map>
#ifdef __linux__
#include <sched.h>
#endif

#include "results/statistics.h"

namespace vkbench::measure {
namespace {

void allow_only([[maybe_unused]] const std::vector<int>& cores) {
#ifdef __linux__
  cpu_set_t set{};
  for (const int core : cores) {
    CPU_SET(core, &set);
  }
  sched_setaffinity(0, sizeof(set), &set);  // a refusal only leaves the choice to the scheduler
#endif
}

}  // namespace

std::vector<int> allowed_cores() {
  std::vector<int> cores;
#ifdef __linux__
  cpu_set_t set{};
  sched_getaffinity(0, sizeof(set), &set);
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) {
      cores.push_back(core);
    }
  }
#endif
  return cores;
}

Pinned::Pinned(std::optional<int> core) {
  if (core) {
    earlier_ = allowed_cores();
    allow_only({*core});
  }
}

Pinned::~Pinned() {
  if (!earlier_.empty()) {
    allow_only(earlier_);
  }
}

std::optional<int> quickest_core(const std::vector<int>& cores, const std::function<double()>& launch) {
  constexpr std::size_t kLaunches = 25;
  const std::size_t tried = std::min<std::size_t>(cores.size(), 4);
  if (tried < 2) {
    return std::nullopt;
  }
  std::map<double, int> by_time;
  for (std::size_t i = 0; i < tried; ++i) {
    const int core = cores[i * (cores.size() - 1) / (tried - 1)];
    const Pinned pinned(core);
    std::vector<double> times(kLaunches);
    std::ranges::generate(times, launch);
    by_time.emplace(results::median(times), core);
  }
  return by_time.begin()->second;
}

}  // namespace vkbench::measure
