#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace vkbench::results {

inline constexpr std::size_t kDeepestNesting = 32;

enum class Author { kProgram, kPerson };

/// JSON with comments, as result and scenario files are. A person's file may not repeat a key, of which JSON
/// would silently keep the last. Throws UsageError with the cause.
nlohmann::json parse_json(std::string_view text, Author author);

}  // namespace vkbench::results
