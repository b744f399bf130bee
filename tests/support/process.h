// Runs programs as a user would, each test in a folder of its own.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace vkbench::test {

/// Variables to set on top of the test's own.
using Environment = std::map<std::string, std::string>;

struct Outcome {
  int code = 0;  // the exit code, or minus the signal that killed the program
  std::string out;
  std::string err;
};

/// A temporary folder: the working directory and the cache folder of the programs that it runs.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  std::filesystem::path path(const std::string& name) const { return root_ / "work" / name; }
  void write(const std::string& name, const std::string& bytes) const;
  std::string read(const std::string& name) const;

  /// One program at a time: start() it, perhaps signal it, then finish().
  pid_t start(std::vector<std::string> command, const Environment& environment = {}) const;
  Outcome finish(pid_t process) const;

  Outcome run(const std::vector<std::string>& command, const Environment& environment = {}) const;
  Outcome vkbench(std::vector<std::string> arguments, const Environment& environment = {}) const;

 private:
  std::filesystem::path root_;
};

}  // namespace vkbench::test
