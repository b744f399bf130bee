#include "cases/jobs.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace vkbench::cases {
namespace {

/// A sweep goes through its parameters at each size, so a job's like is among the last few or nowhere.
constexpr std::ptrdiff_t kRecent = 32;

}  // namespace

std::string id_of(const Case& c) {
  std::string id = fmt::format("{}/{}/{}", c.benchmark->name, c.variant->name, c.type.name);
  if (c.n) {
    id += "/n=" + std::to_string(*c.n);
  }
  for (const std::string& assignment : results::assignments(c.params)) {
    id.append("/").append(assignment);
  }
  return id;
}

std::string former_id_of(Case c) {
  const std::string id = id_of(c);
  for (const auto& [key, value] : c.former_params) {
    c.params.erase(key);
    if (!results::to_string(value).empty()) {
      c.params[key] = value;
    }
  }
  return id_of(c) == id ? "" : id_of(c);
}

Jobs compacted(std::vector<Job> jobs) {
  struct Entry {
    std::shared_ptr<const Job> rest;  // without id and size
    std::optional<std::uint64_t> n;
  };
  const auto entries = std::make_shared<std::vector<Entry>>();
  for (Job& job : jobs) {
    const auto n = std::exchange(job.what.n, std::nullopt);
    job.id.clear();
    auto recent = *entries | std::views::reverse | std::views::take(kRecent);
    const auto like = std::ranges::find_if(recent, [&](const Entry& entry) { return *entry.rest == job; });
    entries->push_back(
        {.rest = like != recent.end() ? like->rest : std::make_shared<Job>(std::move(job)), .n = n});
  }
  return lazy_list<Job>(entries->size(), [entries](std::size_t index) {
    Job job = *entries->at(index).rest;
    job.what.n = entries->at(index).n;
    job.id = id_of(job.what);
    return job;
  });
}

}  // namespace vkbench::cases
