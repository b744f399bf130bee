#include "measure/jobs.h"

#include <gtest/gtest.h>

#include <random>

#include "benchmarks/registry.h"
#include "measure/scenario.h"

namespace vkbench::measure {
namespace {

TEST(Jobs, ComeBackAsTheyWentInWhateverTheyShare) {
  const benchmarks::Benchmark& benchmark = benchmarks::all_benchmarks().front();
  std::mt19937 random(6);
  std::vector<Job> plain;
  Jobs jobs;
  for (int i = 0; i < 1000; ++i) {
    Job job{.what = {.benchmark = &benchmark, .variant = &benchmark.variants.front(), .type = "f32"}};
    job.what.n = i % 7 == 0 ? std::nullopt : std::optional<std::uint64_t>(random());
    job.what.params["local_size"] = static_cast<std::int64_t>(random() % 30);
    job.method.verify = random() % 2 == 0;
    job.id = id_of(job.what);
    jobs.push_back(plain.emplace_back(job));
  }
  jobs = jobs.where([](const Job& job) { return job.what.n.has_value(); });
  std::erase_if(plain, [](const Job& job) { return !job.what.n; });
  ASSERT_EQ(jobs.size(), plain.size());
  for (std::size_t i = 0; i < plain.size(); ++i) {
    EXPECT_TRUE(jobs[i] == plain[i]) << plain[i].id;
  }
}

TEST(Jobs, OfMatricesShareAWindowOnlyWithEachOther) {
  const Jobs jobs = expand(parse_scenario(R"({"benchmarks": [{"benchmark": "fma-flops"}]})", "peaks"), {});
  ASSERT_TRUE(jobs.any([](const Job& job) { return job.what.variant->name == "matrix"; }));
  jobs.each([&](const Job& job) {
    EXPECT_EQ(job.can_share_window(jobs[0]), job.what.variant->name != "matrix") << job.id;
    EXPECT_TRUE(job.can_share_window(job));
  });
}

}  // namespace
}  // namespace vkbench::measure
