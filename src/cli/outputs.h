// Where a command's findings go: standard output in one format, and any number of files.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "report/document.h"
#include "results/record.h"
#include "support/settings.h"

namespace vkbench::cli {

using Paths = std::vector<std::filesystem::path>;

struct Format {
  std::string name;
  std::string extension;  // empty if it must be asked for by name
};

/// The FILE of "FILE" or "FORMAT:FILE".
std::filesystem::path output_path(const std::string& output);

/// -o and --format, for a command that writes these formats. The first is the default.
std::vector<Option> output_options(const std::vector<Format>& formats);

/// As Markdown if that is the `format`, and otherwise as text, in colour if `out` is a terminal that allows
/// it.
void write_document(const report::Document& document, const std::string& format, std::ostream& out);

class Destinations {
 public:
  /// Writes the findings in the format of that name.
  using Render = std::function<void(const std::string& format, std::ostream& out)>;

  /// Each of `outputs` is FILE or FORMAT:FILE. Throws UsageError for an unknown format, or for a file that
  /// cannot be written, is named twice or is among `protected_files`. Changes no file.
  Destinations(const std::vector<Format>& formats, const std::optional<std::string>& shown_format,
               const std::vector<std::string>& outputs, const Paths& protected_files);

  /// Rewrites the files, except pipes and the like. What fails here is left for finish() to report.
  void save(const Render& render) const;

  /// Shows the findings and writes every file. Throws UsageError for what failed, after trying the rest.
  void finish(const Render& render, std::ostream& shown) const;

  /// Those that no other output may use.
  Paths files() const;

 private:
  struct File {
    std::string format;
    std::filesystem::path path;

    void write(const Render& render) const;
  };

  std::string shown_format_;
  std::vector<File> files_;
};

/// -o and --format for a result record.
std::vector<Option> output_options();

/// The Destinations of a result record.
class Outputs {
 public:
  Outputs(const Settings& settings, const Paths& protected_files);

  /// `rows` stand in place of the record's own.
  void save(const results::Record& record, const results::RowWalk& rows) const;
  void finish(const results::Record& record, const results::RowWalk& rows) const;
  Paths files() const { return destinations_.files(); }

 private:
  Destinations destinations_;
};

}  // namespace vkbench::cli
