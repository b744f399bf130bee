#include "results/comparison.h"

#include <cmath>
#include <unordered_map>

#include "support/text.h"

namespace vkbench::results {
namespace {

void take_means(Comparison::Benchmark& benchmark, std::size_t runs) {
  std::vector<double> sums(runs);
  for (const Comparison::Case& each : benchmark.cases) {
    bool common = !each.first->on_cpu();
    for (std::size_t run = 0; common && run < runs; ++run) {
      common = each.ratio(run) && !each.unlike(run);
    }
    for (std::size_t run = 0; common && run < runs; ++run) {
      sums[run] += std::log(each.ratio(run).value());
    }
    benchmark.common += common ? 1 : 0;
  }
  for (std::size_t run = 0; benchmark.common > 0 && run < runs; ++run) {
    benchmark.means.push_back(std::exp(sums[run] / static_cast<double>(benchmark.common)));
  }
}

bool both_measured(const Row* a, const Row* b) {
  return a != nullptr && b != nullptr && a->seconds && b->seconds;
}

}  // namespace

std::optional<double> Comparison::Case::ratio(std::size_t run) const {
  if (both_measured(rows[0], rows[run]) &&
      lower_case(rows[0]->metric.unit) == lower_case(rows[run]->metric.unit)) {
    return rows[run]->rate() / rows[0]->rate();
  }
  return std::nullopt;
}

bool Comparison::Case::unlike(std::size_t run) const {
  return both_measured(rows[0], rows[run]) &&
         (rows[0]->timer != rows[run]->timer || rows[0]->revision != rows[run]->revision);
}

Comparison::Comparison(std::span<const Record> records) : runs(records.begin(), records.end()) {
  std::map<std::string, std::size_t> benchmark_at;
  std::unordered_map<std::string, std::size_t> case_at;
  for (std::size_t run = 0; run < records.size(); ++run) {
    for (const Row& row : records[run].rows) {
      const auto [place, new_benchmark] = benchmark_at.emplace(row.benchmark, benchmarks.size());
      if (new_benchmark) {
        benchmarks.push_back({row.benchmark});
      }
      std::vector<Case>& cases = benchmarks[place->second].cases;
      const auto [index, new_case] = case_at.emplace(row.benchmark + '\n' + lower_case(row.id), cases.size());
      if (new_case) {
        cases.push_back({&row, std::vector<const Row*>(records.size())});
      }
      cases[index->second].rows[run] = &row;
    }
  }
  for (Benchmark& benchmark : benchmarks) {
    take_means(benchmark, runs.size());
  }
}

}  // namespace vkbench::results
