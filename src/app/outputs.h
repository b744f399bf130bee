// Where a command's findings go: standard output in one format, and any number of files.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "report/document.h"
#include "results/record.h"
#include "support/files.h"

namespace vkbench::app {

struct Format {
  std::string name;
  std::string extension;  // empty if it must be asked for by name
};

/// The extensions of those that have one, as text for a message.
std::string extensions_of(const std::vector<Format>& formats);

/// The FILE of "FILE" or "FORMAT:FILE".
std::filesystem::path output_path(const std::string& output);

struct OutputOptions {
  std::optional<std::string> format;  // of standard output; by default the first that is offered
  std::vector<std::string> files;     // FILE or FORMAT:FILE
};

/// As Markdown if that is the `format`, and otherwise as text, in colour if `out` is a terminal that allows
/// it.
void write_document(const report::Document& document, const std::string& format, std::ostream& out);

class Destinations {
 public:
  /// Writes the findings in the format of that name.
  using Render = std::function<void(const std::string& format, std::ostream& out)>;

  /// Throws UsageError for an unknown format, or for a file that
  /// cannot be written, is named twice or is among `protected_files`. Changes no file.
  Destinations(const std::vector<Format>& formats, const OutputOptions& options,
               const Paths& protected_files);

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

std::vector<Format> record_formats();

/// `rows` stand in place of the record's own. Both must outlive the function.
Destinations::Render record_renderer(const results::Record& record, const results::Rows& rows);

}  // namespace vkbench::app
