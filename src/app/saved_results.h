// Reports of result files. They need no device.
#pragma once

#include <string>
#include <vector>

#include "app/outputs.h"

namespace vkbench::app {

std::vector<Format> comparison_formats();

/// The first file is the reference.
void compare_files(const Paths& files, const std::vector<std::string>& filters, const OutputOptions& output);

void report_file(const std::filesystem::path& file, const OutputOptions& output);

}  // namespace vkbench::app
