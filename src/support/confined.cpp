#include "support/confined.h"

#ifdef _WIN32

vkbench::Ending vkbench::try_confined(const std::function<void()>& /*work*/) { return Ending::kReturned; }

#else

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace vkbench {
namespace {

/// Exit codes above those of a sanitizer.
constexpr int kFirstEndingCode = 100;

[[noreturn]] void end_confined(Ending ending) { _exit(kFirstEndingCode + static_cast<int>(ending)); }

/// A limit on address space would not do, since sanitizers and drivers reserve much that they never use.
void check_confined_usage(int /*signal*/) {
#ifdef __APPLE__
  constexpr long kMebibyte = 1L << 20U;
#else
  constexpr long kMebibyte = 1024;
#endif
  static long inherited = 0;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  inherited = inherited > 0 ? inherited : usage.ru_maxrss;
  if (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec >= kConfinedSeconds) {
    end_confined(Ending::kTooSlow);
  }
  if (usage.ru_maxrss - inherited > kConfinedMebibytes * kMebibyte) {
    end_confined(Ending::kTooLarge);
  }
}

[[noreturn]] void run_confined(const std::function<void()>& work) {
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  close(STDERR_FILENO);
  std::signal(SIGPROF, check_confined_usage);
  const itimerval often{.it_interval = {.tv_usec = 20'000}, .it_value = {.tv_usec = 1}};
  setitimer(ITIMER_PROF, &often, nullptr);
  try {
    work();
  } catch (...) {
    end_confined(Ending::kReturned);
  }
  end_confined(Ending::kReturned);
}

}  // namespace

Ending try_confined(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    run_confined(work);
  }
  int status = 0;
  while (child < 0 || waitpid(child, &status, 0) != child) {
    if (child < 0 || errno != EINTR) {
      return Ending::kReturned;
    }
  }
  const bool ended = WIFEXITED(status) && WEXITSTATUS(status) >= kFirstEndingCode;
  return ended ? static_cast<Ending>(WEXITSTATUS(status) - kFirstEndingCode) : Ending::kCrashed;
}

}  // namespace vkbench

#endif
