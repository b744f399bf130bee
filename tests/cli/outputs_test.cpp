// Outputs that are streams, writes that fail, and signals. Devices are reached only through links in the
// sandbox.
#include <fmt/format.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "results/json.h"
#include "support/text.h"
#include "tests/support/measuring.h"
#include "tests/support/records.h"

namespace vkbench::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class OutputFiles : public Measuring {
 protected:
  OutputFiles() {
    sandbox.write("a.json", results::to_json(record_of({scan_row(1024, 1e-3)})));
    sandbox.write("b.json", results::to_json(record_of({scan_row(1024, 1.001e-3)})));
    std::filesystem::create_symlink("/proc/self/fd/1", sandbox.path("stream"));
  }

  /// In `script`, vkbench is "$0".
  Outcome shell(const std::string& script, const Environment& environment = lavapipe()) const {
    return sandbox.run({"bash", "-o", "pipefail", "-c", script, VKBENCH_EXECUTABLE}, environment);
  }
};

TEST_F(OutputFiles, ADescriptorKeepsWhatComesBeforeAndAfter) {
  std::filesystem::create_symlink("stream", sandbox.path("twice"));
  std::filesystem::create_directory_symlink("/proc/self/fd", sandbox.path("descriptors"));
  for (const std::string link : {"stream", "twice", "descriptors/1"}) {
    for (const std::string redirection : {"> log", ">> log", "| cat > log"}) {
      SCOPED_TRACE(link + redirection);
      std::filesystem::remove(sandbox.path("log"));
      const std::string script = fmt::format(
          R"((echo before; "$0" report a.json --format csv -o md:{0} -o bencher:{0}; echo after) {1})", link,
          redirection);
      EXPECT_EQ(shell(script).code, 0);
      EXPECT_THAT(sandbox.read("log"), AllOf(StartsWith("before\n## "), HasSubstr("\"latency\""),
                                             HasSubstr(",scan,"), testing::EndsWith("\nafter\n")));
    }
  }
  EXPECT_TRUE(std::filesystem::is_symlink(sandbox.path("stream")));
}

TEST_F(OutputFiles, AStreamGetsEachOutputOfARunOnce) {
  const std::string line = "\"$0\" scan --variant cpu-seq --type u32 -n 1..40:+1 --runs 1 --format none";
  EXPECT_EQ(results::parse_record(shell(line + " -o json:stream").out, "stream").rows.size(), 40);
  EXPECT_EQ(shell("mkfifo pipe; cat pipe > got.json & " + line + " -o json:pipe && wait").code, 0);
  EXPECT_EQ(results::read_record(sandbox.path("got.json")).rows.size(), 40);
  EXPECT_TRUE(std::filesystem::is_fifo(sandbox.path("pipe")));
  EXPECT_THAT(shell("\"$0\" ab saxpy --variant latency -n 8 --runs 1 -d 0 -d 0 -o md:stream").out,
              AllOf(HasSubstr("## A: "), HasSubstr("## B: ")));
}

TEST_F(OutputFiles, ALinkIsFollowedEvenIfItsFileIsYetToCome) {
  std::filesystem::create_symlink("later.md", sandbox.path("link.md"));
  EXPECT_EQ(sandbox.vkbench({"report", "a.json", "-o", "link.md"}).code, 0);
  EXPECT_THAT(sandbox.read("later.md"), HasSubstr("scan"));
  std::filesystem::create_symlink("circle.md", sandbox.path("circle.md"));
  expect_refusal("report a.json -o circle.md", 2, "cannot write \"circle.md\"");
  EXPECT_TRUE(std::filesystem::is_symlink(sandbox.path("circle.md")));
}

TEST_F(OutputFiles, AFailedWriteIsAnErrorInEveryCommand) {
  // A limit on file size fails a write as a full disk does. The pipe keeps the messages out of its reach.
  for (const std::string line :
       {"--help", "--version", "scan --help", "manual man", "manual bash", "devices", "info", "run --list",
        "run ci --list", "scan --variant cpu-seq --dry-run", "scan --variant cpu-seq -n 8 --runs 1",
        "report a.json", "compare a.json b.json", "check b.json --baseline a.json",
        "report a.json --format none -o md:stream",
        "scan --variant cpu-seq --type u32 -n 8 --runs 1 --format none --dump out.bin"}) {
    const Outcome outcome = shell("(ulimit -f 0; exec \"$0\" " + line + " > full) 2>&1 | cat");
    EXPECT_EQ(outcome.code, 2) << line;
    EXPECT_THAT(outcome.out, HasSubstr("cannot write")) << line;
  }
}

TEST_F(OutputFiles, TheDumpIsOfTheFirstCaseThatRuns) {
  sandbox.write("in.bin", bytes_of<std::uint32_t>({3, 1, 2}));
  const auto dump = [&](const std::string& flags, const Environment& environment = lavapipe()) {
    std::filesystem::remove(sandbox.path("out.bin"));
    EXPECT_EQ(once("scan --type u32 --input in.bin --dump out.bin " + flags, environment).code, 0);
    return sandbox.read("out.bin");
  };
  const std::string sums = bytes_of<std::uint32_t>({3, 4, 6});
  EXPECT_EQ(dump("--filter cpu-seq"), sums);
  EXPECT_EQ(dump("--variant shared,cpu-seq --timer gpu", with_profile(lavapipe(), "mali-g76")), sums);
  EXPECT_EQ(shell("\"$0\" scan --type u32 --input in.bin --variant cpu-seq,shared --runs 1 --format none "
                  "--dump stream")
                .out,
            sums);
}

TEST_F(OutputFiles, ASignalKeepsTheFinishedCasesWhileTheDeviceHangs) {
  sandbox.write("../err", "");
  // The case on the CPU has a window of its own, and the first submission after it never ends.
  const pid_t process = sandbox.start(
      split(VKBENCH_EXECUTABLE " scan --variant cpu-seq,shared --type u32 -n 8 --runs 1 --timeout 9999 "
                               "--format json",
            ' '),
      with_fault(lavapipe(), "hang;count_submissions"));
  while (!sandbox.read("../err").contains("submission")) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  kill(process, SIGTERM);
  const Outcome outcome = sandbox.finish(process);
  EXPECT_EQ(outcome.code, 143);
  const results::Record record = results::parse_record(outcome.out, "standard output");
  EXPECT_EQ(record.rows.size(), 1);
  EXPECT_FALSE(record.run.complete);
}

}  // namespace
}  // namespace vkbench::test
