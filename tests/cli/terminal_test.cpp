// How the program behaves toward terminals, pipes and slips of the hand.
#include "support/text.h"
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kProgram = VKBENCH_EXECUTABLE;
const std::string kSaved = VKBENCH_SOURCE_DIR "/results/h100.json";

class Terminal : public Measuring {};

TEST_F(Terminal, ColourAndProgressAppearOnlyThere) {
  const std::string line = "saxpy --variant cpu-seq -n 64 --runs 1";
  const auto on_terminal = [&](const std::string& no_colour) {
    return sandbox
        .run({"script", "-qec", kProgram + " " + line, "/dev/null"},
             {{"TERM", "xterm"}, {"NO_COLOR", no_colour}})
        .out;
  };
  EXPECT_THAT(on_terminal(""), testing::AllOf(HasSubstr("\x1b[1m"), HasSubstr("] 0/1")));
  EXPECT_THAT(on_terminal("1"), Not(HasSubstr("\x1b")));
  const Outcome piped = sandbox.vkbench(split(line, ' '), {{"TERM", "xterm"}});
  EXPECT_THAT(piped.out, Not(HasSubstr("\x1b")));
  EXPECT_EQ(piped.err, "");
}

TEST_F(Terminal, AClosedPipeEndsQuietlyEvenIfItsSignalWasIgnored) {
  EXPECT_EQ(sandbox
                .run({"bash", "-c",
                      "trap '' PIPE; " + kProgram + " report " + kSaved + " --format json | head -c 1"})
                .err,
            "");
}

TEST_F(Terminal, TablesFitAHundredColumns) {
  const std::string other = VKBENCH_SOURCE_DIR "/results/h100-peer-cases.json";
  for (const auto& arguments :
       std::vector<std::vector<std::string>>{{"report", kSaved},
                                             {"report", other},
                                             {"compare", kSaved, other, kSaved},
                                             {"check", kSaved, "--baseline", other}}) {
    const std::vector<std::string> lines = split(sandbox.vkbench(arguments).out, '\n');
    EXPECT_GT(lines.size(), 50);
    for (const std::string& line : lines) {
      EXPECT_LE(std::count_if(line.begin(), line.end(), [](char byte) { return (byte & 0xc0) != 0x80; }), 100)
          << line;
    }
  }
}

TEST_F(Terminal, SavedResultsAndHelpNeverLoadVulkan) {
  const auto loads = [&](const std::vector<std::string>& arguments) {
    Environment environment = lavapipe();
    environment["LD_DEBUG"] = "files";
    return sandbox.vkbench(arguments, environment).err.contains("libvulkan");
  };
  EXPECT_TRUE(loads({"devices"}));
  EXPECT_FALSE(loads({"scan", "--help"}));
  EXPECT_FALSE(loads({"compare", kSaved}));
  EXPECT_FALSE(loads({"check", kSaved, "--baseline", kSaved}));
}

TEST_F(Terminal, AFlagThatWouldDoNothingIsRefused) {
  expect_refusal("saxpy --variant latency --phases", 2, "leave out --phases");
  expect_refusal("saxpy --variant latency --timer gpu", 2, "leave out --timer");
  expect_refusal("scan --variant cpu-seq --shader-stats", 2, "leave out --shader-stats");
  expect_refusal("run quick --list -o list.json", 2, "leave out --output");
  expect_refusal("baseline create --retune", 2, "leave out --retune");
  expect_refusal("saxpy --variant empty -n 8", 2, "has no size");
}

}  // namespace
}  // namespace vkbench::test
