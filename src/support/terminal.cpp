#include "support/terminal.h"

#include <cstdlib>
#include <iostream>
#include <string_view>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace vkbench {

void note(const std::string& line) { std::cerr << "vkbench: " << line << '\n'; }

bool is_terminal(const std::ostream& out) {
  return (&out == &std::cout && isatty(1) != 0) || (&out == &std::cerr && isatty(2) != 0);
}

bool takes_colour(const std::ostream& out) {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return is_terminal(out) && (refusal == nullptr || *refusal == '\0') && terminal != nullptr &&
         std::string_view(terminal) != "dumb";
}

}  // namespace vkbench
