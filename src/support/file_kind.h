// Tells the files that are not raw values, so that their bytes are never taken for numbers.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace vkbench {

inline constexpr std::size_t kFileSampleBytes = 1U << 16U;

/// What the file is instead, such as "text" or "compressed with gzip". `sample` is its start.
std::optional<std::string> foreign_kind(const std::filesystem::path& path, std::string_view sample);

}  // namespace vkbench
