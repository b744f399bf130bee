// One value has one id, two values have two, and the ids of older files still pair.
#include <fmt/format.h>

#include <random>

#include "results/json.h"
#include "support/numbers.h"
#include "support/text.h"
#include "tests/support/shaders.h"

namespace vkbench::test {
namespace {

class CaseIds : public WithShaders {
 protected:
  CaseIds() {
    shader("k.comp",
           "layout(binding = 0) writeonly buffer Y { float y[]; };\n"
           "layout(constant_id = 0) const float K = 1;",
           "y[i] = K;");
  }

  /// The id's parts between the size and the shader.
  std::string parts(const std::string& flags) const {
    const Outcome outcome = sandbox.vkbench(split(line + flags + " --dry-run", ' '), lavapipe());
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    const std::size_t start = outcome.out.find("n=64") + 4;
    return outcome.out.substr(start, outcome.out.find("/shader") - start);
  }

  const std::string line = "kernel k.comp -n 64 -b y=4*n ";
};

TEST(CanonicalNumber, IsTheSameForEverySpellingAndExact) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 500; ++i) {
    const std::uint64_t value = (random() >> (random() % 64)) | 1U;
    const std::string digits = std::to_string(value);
    for (const std::string& text : {digits, fmt::format("{:#x}", value), fmt::format("{:#X}", value)}) {
      EXPECT_EQ(canonical_number(text), digits) << text;
      EXPECT_EQ(canonical_number("-" + text), "-" + digits) << text;
    }
  }
  for (const char* text : {"1K", "1k", "2^10", "0x400", "2 * 512", "1024.0", "1.024E3", "+1024", "(1024)"}) {
    EXPECT_EQ(canonical_number(text), "1024") << text;
  }
  EXPECT_EQ(canonical_number("1/2"), "0.5");
  EXPECT_EQ(canonical_number("2^63+1"), "9223372036854775809");
  EXPECT_EQ(canonical_number("3 * (2^62 + 1)"), "13835058055282163715");
  EXPECT_EQ(canonical_number("n/4"), std::nullopt);
}

TEST_F(CaseIds, ANumberIsNamedByItsValue) {
  EXPECT_EQ(parts("-c K=0x400 --let a=1k --let b=true --let c=.50 --let d=n/4"), "/a=1024/b=1/c=0.5/k=1024");
  EXPECT_EQ(parts("-c K=n/4"), "/k=n:4");
  EXPECT_EQ(parts("-c K=n"), "");
  EXPECT_EQ(parts("--grid 1K,2K --filter grid=0x400"), "/grid=1024");
  expect_refusal(line + "-c K=1K,0x400", 2, "listed twice");
}

TEST_F(CaseIds, AMacroIsReadAsGlslReadsIt) {
  EXPECT_EQ(parts("-D A=0x10 -D B=010 -D C=2^10 -D D=1. -D E=5e-1 -D F=vec4"),
            "/a=16/b=8/c=2^10/d=1.0/e=0.5/f=vec4");
}

TEST_F(CaseIds, OlderFilesPairWithTodaysRuns) {
  const results::Record now = once(line + "-c K=0x400").record;
  std::filesystem::rename(sandbox.path("result.json"), sandbox.path("now.json"));
  const auto paired = [&](const std::string& part, int id_version) {
    results::Record old = now;
    old.run.id_version = id_version;
    old.rows.at(0).id = "kernel/dispatch/any/n=64" + part + "/shader=k";
    old.rows.at(0).former_id = "";
    sandbox.write("old.json", results::to_json(old));
    const bool gated =
        !sandbox.vkbench({"check", "now.json", "--baseline", "old.json"}).out.contains("missing");
    EXPECT_EQ(sandbox.vkbench({"compare", "old.json", "now.json"}).out.contains("1.00×"), gated) << part;
    return gated;
  };
  // Version 1 left a hexadecimal constant out, and kept other spellings as they were.
  for (const char* part : {"", "/k=1K", "/k=2^10", "/k=1024"}) {
    EXPECT_TRUE(paired(part, 1)) << part;
  }
  EXPECT_FALSE(paired("/k=2K", 1));
  EXPECT_FALSE(paired("", results::kIdVersion)) << "that is the shader's default for K";
}

}  // namespace
}  // namespace vkbench::test
