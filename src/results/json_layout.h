// What the writers of JSON share.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace vkbench::results {

/// `document` with a line for each element of its array `listed`, which keeps a file short and its
/// differences readable. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(nlohmann::ordered_json document, const std::string& listed = "");

/// `text` as JSON would hold it.
std::string valid_utf8(const std::string& text);

/// `value` to that many significant digits, so that it prints as no more.
double rounded(double value, int digits = 9);

}  // namespace vkbench::results
