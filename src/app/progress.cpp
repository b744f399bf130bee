#include "app/progress.h"

#include <fmt/format.h>

#include <iostream>

#include "support/terminal.h"

namespace vkbench::app {
namespace {

// Each line is drawn over the last with no escape codes, so it must be as long, and must not wrap.
constexpr std::size_t kLineWidth = 79;
constexpr std::size_t kBarWidth = 20;

void draw(std::string line) {
  line.resize(kLineWidth, ' ');
  std::cerr << '\r' + line + '\r';
}

}  // namespace

Progress::Progress(std::size_t total) : total_(total), visible_(is_terminal(std::cerr)) {}

Progress::~Progress() {
  if (visible_) {
    draw("");
  }
}

void Progress::show(std::size_t done, const std::string& current) const {
  if (visible_) {
    draw(fmt::format("[{:.<{}}] {}/{} {}", std::string(done * kBarWidth / total_, '#'), kBarWidth, done,
                     total_, current));
  }
}

}  // namespace vkbench::app
