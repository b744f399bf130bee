#include "tests/support/process.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "support/files.h"

namespace vkbench::test {
namespace {

constexpr std::uint64_t kLargestFile = 1U << 30U;

void redirect(int stream, const std::filesystem::path& path) {
  dup2(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600), stream);
}

}  // namespace

Sandbox::Sandbox() {
  std::string pattern = std::filesystem::temp_directory_path() / "vkbench-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::runtime_error("cannot create " + pattern);
  }
  root_ = pattern;
  std::filesystem::create_directory(root_ / "work");
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

void Sandbox::write(const std::string& name, const std::string& bytes) const {
  write_file(path(name), bytes);
}

std::string Sandbox::read(const std::string& name) const { return read_file(path(name), kLargestFile); }

pid_t Sandbox::start(std::vector<std::string> command, const Environment& environment) const {
  const pid_t process = fork();
  if (process != 0) {
    return process;
  }
  std::filesystem::current_path(root_ / "work");
  redirect(STDOUT_FILENO, root_ / "out");
  redirect(STDERR_FILENO, root_ / "err");
  setenv("XDG_CACHE_HOME", (root_ / "cache").c_str(), 1);
  unsetenv("VKBENCH_DEVICE");
  for (const auto& [name, value] : environment) {
    setenv(name.c_str(), value.c_str(), 1);
  }
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) {
    arguments[i] = command[i].data();
  }
  execvp(arguments[0], arguments.data());
  _exit(127);
}

Outcome Sandbox::finish(pid_t process) const {
  int status = 0;
  waitpid(process, &status, 0);
  return {.code = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          .out = read_file(root_ / "out", kLargestFile),
          .err = read_file(root_ / "err", kLargestFile)};
}

Outcome Sandbox::run(const std::vector<std::string>& command, const Environment& environment) const {
  return finish(start(command, environment));
}

Outcome Sandbox::vkbench(std::vector<std::string> arguments, const Environment& environment) const {
  arguments.insert(arguments.begin(), VKBENCH_EXECUTABLE);
  return run(arguments, environment);
}

}  // namespace vkbench::test
