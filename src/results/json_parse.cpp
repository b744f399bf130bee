#include "results/json_parse.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>
#include <vector>

#include "support/error.h"
#include "support/text.h"

namespace vkbench::results {
namespace {

using Json = nlohmann::json;

/// Where the string or the comment that starts at `start` has its last character.
std::size_t end_of(std::string_view text, std::size_t start) {
  std::size_t end = start + 1;
  if (text[start] == '"') {
    for (; end < text.size() && text[end] != '"'; ++end) {
      end += text[end] == '\\' ? 1 : 0;
    }
  } else if (text.substr(start).starts_with("/*")) {
    end = std::min(text.find("*/", start + 2), text.size()) + 1;
  } else {
    end = text.find_first_of("\r\n", start);
  }
  return std::min(end, text.size());
}

/// Looks before parsing, since a file of brackets alone would take gigabytes as a tree.
void check_structure(std::string_view text, Author author) {
  std::vector<std::set<std::string_view>> keys;  // of each object or list that is open
  std::string_view last_string;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"' || c == '/') {
      const std::size_t start = std::exchange(i, end_of(text, i));
      last_string = c == '"' ? text.substr(start, i + 1 - start) : last_string;
    } else if (c == '[' || c == '{') {
      if (keys.emplace_back(); keys.size() > kDeepestNesting) {
        throw UsageError(fmt::format("it nests deeper than the limit of {} levels", kDeepestNesting));
      }
    } else if ((c == ']' || c == '}') && !keys.empty()) {
      keys.pop_back();
    } else if (c == ':' && author == Author::kPerson && !keys.empty() &&
               !keys.back().insert(last_string).second) {
      throw UsageError(fmt::format("line {}: the key {:.40} is given twice",
                                   1 + std::count(text.begin(), text.begin() + i, '\n'), last_string));
    }
  }
}

}  // namespace

Json parse_json(std::string_view text, Author author) {
  if (trim(text).empty()) {
    throw UsageError("the file is empty");
  }
  if (text.substr(0, 4).contains('\0')) {
    throw UsageError("it is UTF-16 or binary; save it as UTF-8, or write it with -o and not with >");
  }
  check_structure(text, author);
  try {
    return Json::parse(text, nullptr, true, true);
  } catch (const Json::exception& error) {
    const auto* syntax = dynamic_cast<const Json::parse_error*>(&error);
    if (syntax != nullptr && syntax->byte > text.size()) {
      throw UsageError("the file is truncated: it ends in the middle of the JSON");
    }
    const std::string_view message = error.what();
    throw UsageError(fmt::format("it is not valid JSON: {:.200}", message.substr(message.find(' ') + 1)));
  }
}

}  // namespace vkbench::results
