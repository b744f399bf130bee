#include "app/subprocess.h"

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <thread>

#include "measure/interrupt.h"

#ifdef _WIN32
#include <process.h>
#include <windows.h>
#else
#include <sys/wait.h>
#include <unistd.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace vkbench::app {
namespace {

std::string own_path() {
#if defined(_WIN32)
  std::array<char, 4096> path{};
  GetModuleFileNameA(nullptr, path.data(), static_cast<DWORD>(path.size()));
  return path.data();
#elif defined(__APPLE__)
  std::array<char, 4096> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return path.data();
#else
  return std::filesystem::read_symlink("/proc/self/exe").string();
#endif
}

/// Windows hands a program one string, which its C library splits at spaces outside quotes.
std::string as_one_word(const std::string& argument) {
#ifdef _WIN32
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char c : argument) {
    quoted.append(c == '"' ? backslashes + 1 : 0, '\\') += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return quoted.append(backslashes, '\\') + '"';
#else
  return argument;
#endif
}

}  // namespace

int run_again(std::vector<std::string> arguments) {
  const std::string program = own_path();
  arguments.insert(arguments.begin(), program);
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = as_one_word(arguments[i]);
    words[i] = arguments[i].data();
  }
#ifdef _WIN32
  if (const auto code = _spawnv(_P_WAIT, program.c_str(), words.data()); code != -1) {
    return static_cast<int>(code);
  }
#else
  const pid_t child = fork();
  if (child == 0) {
    execv(program.c_str(), words.data());
    _exit(127);
  }
  int status = 0;
  pid_t ended = 0;
  while (child > 0 && (ended = waitpid(child, &status, WNOHANG)) == 0) {
    if (measure::interrupt_signal() != 0) {
      kill(child, SIGTERM);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (const int signal = measure::interrupt_signal(); signal != 0) {
    return 128 + signal;
  }
  if (child > 0 && ended == child) {
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
#endif
  throw std::system_error(errno, std::generic_category(), "cannot start " + program);
}

}  // namespace vkbench::app
