// The result file. docs/results.md describes it, and schemas/result.schema.json checks it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <string>
#include <string_view>

#include "results/record.h"

namespace vkbench::results {

inline constexpr std::uint64_t kLargestFile = 1U << 30U;

/// Writes `rows` in place of the record's own. Bytes that are not UTF-8 become U+FFFD.
void write_json(const Record& record, const Rows& rows, std::ostream& out);
std::string to_json(const Record& record);
std::string to_json(const Host& host, const Device& device);

/// Throws UsageError with the file's `name`, the place and the cause.
Record parse_record(std::string_view text, const std::string& name);
Record read_record(const std::filesystem::path& path);

/// The same without the samples, which are most of a file's bytes and nearly all of its numbers.
Record read_without_samples(const std::filesystem::path& path);

}  // namespace vkbench::results
