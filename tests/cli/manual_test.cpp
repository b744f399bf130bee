// Runs the commands that the README and the guide show, as they stand there.
#include "support/files.h"
#include "support/text.h"
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string source_file(const std::string& name) {
  return read_file(VKBENCH_SOURCE_DIR "/" + name, 1U << 20U);
}

/// The code blocks of one language.
std::vector<std::string> blocks(const std::string& page, const std::string& language) {
  const std::string text = source_file(page);
  const std::string fence = "```" + language + "\n";
  std::vector<std::string> found;
  for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
    at += fence.size();
    found.push_back(text.substr(at, text.find("\n```", at) - at));
  }
  return found;
}

class Manual : public Measuring {
 protected:
  Outcome shell(const std::string& line, const std::string& program = "bash") const {
    Environment environment = lavapipe();
    environment["HOME"] = sandbox.path("home");
    return sandbox.run({program, "-c", "PATH='" VKBENCH_BINARY_DIR "':$PATH; " + line}, environment);
  }
};

TEST_F(Manual, EveryCommandOfTheReadmeWorks) {
  fs::create_directory_symlink(VKBENCH_BINARY_DIR, sandbox.path("build"));
  for (const std::string folder : {"results", "scenarios"}) {
    fs::create_directory_symlink(VKBENCH_SOURCE_DIR "/" + folder, sandbox.path(folder));
  }
  for (const std::string& line : split(join(blocks("README.md", "sh"), "\n"), '\n')) {
    if (line.starts_with("scripts/")) {
      // These build the very files that the tests are running.
      EXPECT_THAT(source_file(".ci/run"), HasSubstr('\n' + split(line, ' ').front() + '\n'));
      continue;
    }
    const Outcome outcome = shell(line);
    const bool judged = outcome.out.contains("Verdict for");  // by speed, which varies
    EXPECT_TRUE(outcome.code == 0 || (judged && (outcome.code == 1 || outcome.code == 5)))
        << line << outcome.err;
  }
  EXPECT_THAT(sandbox.read("report.html"), HasSubstr("H100"));

  ASSERT_EQ(shell("dpkg-deb -x packages/*.deb deb && mkdir tar && tar -xf packages/*.tar.gz -C tar "
                  "--strip-components=1")
                .code,
            0);
  for (const std::string prefix : {"home/.local", "deb/usr", "tar"}) {
    for (const char* file : {"man/man1/vkbench.1", "bash-completion/completions/vkbench",
                             "zsh/site-functions/_vkbench", "vkbench/schemas/result.schema.json"}) {
      EXPECT_GT(fs::file_size(sandbox.path(prefix) / "share" / file), 1000) << prefix << file;
    }
    EXPECT_EQ(shell("cd " + prefix +
                    " && bin/vkbench run share/vkbench/scenarios/examples/reduction.json -n 99 --runs 1")
                  .code,
              0);
  }
  EXPECT_THAT(shell("dpkg-deb -f packages/*.deb Depends").out, HasSubstr("libvulkan1"));
}

TEST_F(Manual, TheGuideGoesFromAShaderToAFailingGateInThreeCommands) {
  const std::string guide = "docs/own-kernels.md";
  sandbox.write("smooth.comp", blocks(guide, "glsl").front());
  const std::vector<std::string> lines = split(blocks(guide, "sh").front(), '\n');
  ASSERT_EQ(lines.size(), 3);
  EXPECT_EQ(shell(lines[0]).code, 0);
  EXPECT_EQ(shell(lines[1]).code, 0);
  const Outcome gate = shell(lines[2]);
  EXPECT_EQ(gate.code, 1) << gate.out;
  EXPECT_THAT(gate.out, HasSubstr("1 slower"));
}

TEST_F(Manual, TheManPageHasTheFlagsAndNoMarkupError) {
  const Outcome page = shell("vkbench manual >vkbench.1 && MANWIDTH=100 man --warnings -l vkbench.1");
  EXPECT_EQ(page.err, "");
  for (const char* text : {"--distribution", "-n, --size", "2^20", "EXIT STATUS"}) {
    EXPECT_THAT(page.out, HasSubstr(text));
  }
}

TEST_F(Manual, BothShellsCompleteCommandsFlagsAndValues) {
  const std::map<std::string, std::string> completions{{"hot", "hotsort"},
                                                       {"ab ker", "kernel"},
                                                       {"run sta", "standard"},
                                                       {"scan -n 8 --excl", "--exclusive"},
                                                       {"ab hotsort --variant ra", "radix"}};
  for (const auto& [typed, word] : completions) {
    EXPECT_EQ(shell("source <(vkbench manual bash); COMP_WORDS=(vkbench " + typed +
                    "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _vkbench; echo \"${COMPREPLY[*]}\"")
                  .out,
              word + '\n');
    // zsh's own functions need a line editor, so stand-ins print what they are offered.
    EXPECT_EQ(
        shell("compdef() { :; }; compadd() { print -- ${(M)@:#$PREFIX?*}; }; source <(vkbench manual zsh); "
              "words=(vkbench " +
                  typed + "); CURRENT=$#words; PREFIX=$words[-1]; _vkbench",
              "zsh")
            .out,
        word + '\n');
  }
}

}  // namespace
}  // namespace vkbench::test
