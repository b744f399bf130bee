// The files of each released format, in tests/fixtures. They are never edited: every later version has to
// open them.
#include <nlohmann/json.hpp>

#include "results/json.h"
#include "support/files.h"
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using Json = nlohmann::json;

class Fixtures : public Measuring {
 protected:
  const std::string folder = VKBENCH_SOURCE_DIR "/tests/fixtures/schema-1/";
  const Json saved = Json::parse(read_file(folder + "result.json", 1U << 20U));
};

TEST_F(Fixtures, AResultOpensWhole) {
  const Json written =
      Json::parse(sandbox.vkbench({"report", folder + "result.json", "--format", "json"}).out).flatten();
  const Json values = saved.flatten();
  for (const auto& item : values.items()) {
    const Json now = written.value(item.key(), Json("missing"));
    if (item.value().is_number_float() && now.is_number()) {
      // Rates are worked out again from rounded times.
      EXPECT_NEAR(now.get<double>(), item.value().get<double>(), 1e-5 * std::abs(item.value().get<double>()))
          << item.key();
    } else {
      EXPECT_EQ(now, item.value()) << item.key();
    }
  }
}

TEST_F(Fixtures, AResultIsTheSameWithoutItsSamplesHoweverItIsLaidOut) {
  results::Record expected = results::read_record(folder + "result.json");
  for (results::Row& row : expected.rows) {
    row.samples.clear();
  }
  for (const std::string& text :
       {read_file(folder + "result.json", 1U << 20U), saved.dump(), saved.dump(2)}) {
    sandbox.write("copy.json", text);
    EXPECT_EQ(results::to_json(results::read_without_samples(sandbox.path("copy.json"))),
              results::to_json(expected));
  }
}

TEST_F(Fixtures, AScenarioStillMeansTheSameWork) {
  const Measured run = measure("run " + folder + "scenario.json");
  EXPECT_EQ(run.code, 0) << run.err;
  const Json now = Json::parse(sandbox.read("result.json"));
  ASSERT_EQ(now.at("results").size(), saved.at("results").size());
  for (std::size_t i = 0; i < run.record.rows.size(); ++i) {
    for (const char* key : {"id", "seed", "revision"}) {
      EXPECT_EQ(now.at("results").at(i).at(key), saved.at("results").at(i).at(key));
    }
  }
  for (const char* key : {"thresholds", "known_failures"}) {
    EXPECT_EQ(now.at("run").at(key), saved.at("run").at(key));
  }
}

}  // namespace
}  // namespace vkbench::test
