#include "report/escape.h"

#include <algorithm>

#include "results/json_layout.h"
#include "support/text.h"

namespace vkbench::report {
namespace {

bool among(char c, std::string_view set) { return set.contains(c); }

}  // namespace

std::string printable(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  const bool ascii = std::ranges::all_of(line, [](unsigned char c) { return c < 0x80; });
  return ascii ? line : results::valid_utf8(line);
}

std::string escape_xml(std::string_view text) {
  std::string line = printable(text);
  // U+FFFE and U+FFFF are valid UTF-8, but XML forbids them. They become U+FFFD.
  for (std::size_t at = 0; (at = line.find("\xef\xbf", at)) != std::string::npos; at += 3) {
    line[at + 2] = among(line[at + 2], "\xbe\xbf") ? '\xbd' : line[at + 2];
  }
  std::string escaped;
  for (const char c : line) {
    escaped += among(c, "&<>\"'") ? "&#" + std::to_string(c) + ";" : std::string(1, c);
  }
  return escaped;
}

std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (among(c, "\\`*_[]<>|&~#$")) {
      escaped += '\\';
    }
    escaped += c;
    if (c == '@') {
      escaped += "&#8203;";  // a backslash does not stop a forge from notifying @someone
    }
  }
  return escaped;
}

std::string escape_csv(std::string_view text) {
  const std::string line = printable(text);
  const std::string_view start = trim(line);
  std::string field = !start.empty() && among(start.front(), "=+-@") ? "'" : "";
  for (const char c : line) {
    field.append(c == '"' ? 2 : 1, c);
  }
  return field.find_first_of(",;\"") == std::string::npos ? field : '"' + field + '"';
}

}  // namespace vkbench::report
