#include "cases/jobs.h"

#include <gtest/gtest.h>

#include <random>

#include "cases/scenario.h"
#include "suites/registry.h"

namespace vkbench::cases {
namespace {

TEST(Jobs, ComeBackAsTheyWentInWhateverTheyShare) {
  const Benchmark& benchmark = suites::all_benchmarks().front();
  std::mt19937 random(6);
  std::vector<Job> plain;

  for (int i = 0; i < 1000; ++i) {
    Job job{.what = {.benchmark = &benchmark, .variant = &benchmark.variants.front(), .type = kF32}};
    job.what.n = i % 7 == 0 ? std::nullopt : std::optional<std::uint64_t>(random());
    job.what.params["local_size"] = static_cast<std::int64_t>(random() % 30);
    job.method.verify = random() % 2 == 0;
    job.id = id_of(job.what);
    plain.push_back(job);
  }
  const Jobs jobs = filtered(compacted(plain), [](const Job& job) { return job.what.n.has_value(); });
  std::erase_if(plain, [](const Job& job) { return !job.what.n; });
  ASSERT_EQ(jobs.size(), plain.size());
  for (std::size_t i = 0; i < plain.size(); ++i) {
    EXPECT_TRUE(jobs[i] == plain[i]) << plain[i].id;
  }
}

TEST(Jobs, OfMatricesShareAGroupOnlyWithEachOther) {
  const std::vector<Job> jobs =
      expand(parse_scenario(R"({"benchmarks": [{"benchmark": "fma-flops"}]})", "peaks"), {});
  ASSERT_TRUE(std::ranges::any_of(jobs, [](const Job& job) { return job.what.variant->name == "matrix"; }));
  for (const Job& job : jobs) {
    EXPECT_EQ(job.can_share_group(jobs[0]), job.what.variant->name != "matrix") << job.id;
    EXPECT_TRUE(job.can_share_group(job));
  }
}

}  // namespace
}  // namespace vkbench::cases
