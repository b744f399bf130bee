#include "measure/jobs.h"

#include <algorithm>
#include <utility>

namespace vkbench::measure {
namespace {

/// A sweep goes through its parameters at each size, so a job's like is among the last few or nowhere.
constexpr std::ptrdiff_t kRecent = 32;

}  // namespace

std::string id_of(const benchmarks::Case& c) {
  std::string id = c.benchmark->name + "/" + c.variant->name + "/" + c.type;
  if (c.n) {
    id += "/n=" + std::to_string(*c.n);
  }
  for (const std::string& assignment : results::assignments(c.params)) {
    id.append("/").append(assignment);
  }
  return id;
}

std::string former_id_of(benchmarks::Case c) {
  const std::string id = id_of(c);
  for (const auto& [key, value] : c.former_params) {
    c.params.erase(key);
    if (!results::to_string(value).empty()) {
      c.params[key] = value;
    }
  }
  return id_of(c) == id ? "" : id_of(c);
}

void Jobs::push_back(Job job) {
  const auto n = std::exchange(job.what.n, std::nullopt);
  job.id.clear();
  const auto found =
      std::find(patterns_.end() - std::min(kRecent, std::ssize(patterns_)), patterns_.end(), job);
  entries_.push_back({static_cast<std::size_t>(found - patterns_.begin()), n});
  if (found == patterns_.end()) {
    patterns_.push_back(std::move(job));
  }
}

Job Jobs::operator[](std::size_t index) const {
  Job job = patterns_[entries_.at(index).pattern];
  job.what.n = entries_[index].n;
  job.id = id_of(job.what);
  return job;
}

void Jobs::each(const std::function<void(Job)>& visit) const {
  for (std::size_t index = 0; index < size(); ++index) {
    visit((*this)[index]);
  }
}

std::vector<std::string> Jobs::ids() const {
  std::vector<std::string> all;
  each([&](const Job& job) { all.push_back(job.id); });
  return all;
}

bool Jobs::any(const std::function<bool(const Job&)>& holds) const {
  for (std::size_t index = 0; index < size(); ++index) {
    if (holds((*this)[index])) {
      return true;
    }
  }
  return false;
}

Jobs Jobs::where(const std::function<bool(Job&)>& keep) const {
  Jobs kept;
  each([&](Job job) {
    if (keep(job)) {
      kept.push_back(std::move(job));
    }
  });
  return kept;
}

}  // namespace vkbench::measure
