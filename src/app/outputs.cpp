#include "app/outputs.h"

#include <algorithm>
#include <iostream>

#include "report/csv.h"
#include "report/html.h"
#include "report/machine_formats.h"
#include "report/record_report.h"
#include "results/json.h"
#include "support/error.h"
#include "support/files.h"
#include "support/terminal.h"
#include "support/text.h"

namespace vkbench::app {
namespace {

/// The name of the format that `word` stands for: its name, or its extension without the dot.
std::optional<std::string> find_format(const std::vector<Format>& formats, const std::string& word) {
  const std::string lower = lower_case(word);
  for (const Format& format : formats) {
    if (format.name == lower || format.extension == "." + lower) {
      return format.name;
    }
  }
  return std::nullopt;
}

std::string require_format(const std::vector<Format>& formats, const std::string& word) {
  if (const auto name = find_format(formats, word)) {
    return *name;
  }
  throw UsageError("unknown format \"" + word + "\"; " + suggest(word, to_vector(formats, &Format::name)));
}

std::string format_of(const std::vector<Format>& formats, const std::string& output) {
  if (const std::size_t prefix = output.size() - output_path(output).string().size(); prefix > 0) {
    return require_format(formats, output.substr(0, prefix - 1));
  }
  const std::string extension = std::filesystem::path(output).extension().string();
  if (const auto name = extension.empty() ? std::nullopt : find_format(formats, extension.substr(1))) {
    return *name;
  }
  throw UsageError("cannot tell the format of \"" + output + "\"; end it in one of " +
                   extensions_of(formats) + ", or write FORMAT:FILE");
}

/// For the formats that need all rows at once.
results::Record gathered(results::Record record, const results::Rows& rows, bool with_samples = false) {
  record.rows.clear();
  for (results::Row row : rows) {
    if (!with_samples) {
      row.samples = results::Rounds();
    }
    record.rows.push_back(std::move(row));
  }
  return record;
}

}  // namespace

std::string extensions_of(const std::vector<Format>& formats) {
  std::vector<std::string> extensions = to_vector(formats, &Format::extension);
  std::erase(extensions, "");
  return join(extensions);
}

std::filesystem::path output_path(const std::string& output) {
  // A colon after one letter is a Windows drive, and one after a digit, a dot or a slash is part of a name.
  const std::size_t colon = lower_case(output).find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
  return colon != std::string::npos && colon > 1 && output[colon] == ':' ? output.substr(colon + 1) : output;
}

void write_document(const report::Document& document, const std::string& format, std::ostream& out) {
  if (format == "markdown") {
    report::write_markdown(document, out);
  } else {
    report::write_text(document, out, takes_colour(out));
  }
}

Destinations::Destinations(const std::vector<Format>& formats, const OutputOptions& options,
                           const Paths& protected_files)
    : shown_format_(require_format(formats, options.format.value_or(formats.front().name))) {
  for (const std::string& output : options.files) {
    const std::string format = format_of(formats, output);
    const std::filesystem::path path = output_path(output);
    const auto is_among = [&](const Paths& others) {
      return std::ranges::any_of(others, [&](const auto& other) { return same_file(path, other); });
    };
    if (is_among(protected_files)) {
      throw UsageError("will not write \"" + path.string() +
                       "\", which this command already uses; choose another name");
    }
    if (is_among(files())) {
      throw UsageError("\"" + path.string() + "\" is named as an output twice; give each its own file");
    }
    check_writable(path);
    files_.push_back({.format = format, .path = path});
  }
  // A pipe may keep us waiting, or end the process when its reader goes.
  std::ranges::stable_partition(files_, [](const File& file) { return !is_stream(file.path); });
}

void Destinations::File::write(const Render& render) const {
  AtomicFile file(path);
  render(format, file.stream());
  file.commit();
}

void Destinations::save(const Render& render) const {
  for (const File& file : files_) {
    try {
      if (!is_stream(file.path)) {
        file.write(render);
      }
    } catch (const UsageError&) {
      // A full disk must not end the run: the results can still be shown, and the disk may have room by then.
      continue;
    }
  }
}

void Destinations::finish(const Render& render, std::ostream& shown) const {
  // Files come first: a reader of standard output that has gone, such as `head`, ends the process.
  std::vector<std::string> failures;
  shown.flush();  // one of the files may be the same stream
  for (const File& file : files_) {
    try {
      file.write(render);
    } catch (const UsageError& error) {
      failures.emplace_back(error.what());
    }
  }
  render(shown_format_, shown);
  if (!shown.flush()) {
    failures.emplace_back("cannot write to standard output");
  }
  if (!failures.empty()) {
    throw UsageError(join(failures, "; "));
  }
}

Paths Destinations::files() const {
  Paths paths;
  for (const File& file : files_) {
    if (!is_shared_stream(file.path)) {
      paths.push_back(file.path);
    }
  }
  return paths;
}

std::vector<Format> record_formats() {
  return {{.name = "table", .extension = ".txt"},
          {.name = "json", .extension = ".json"},
          {.name = "csv", .extension = ".csv"},
          {.name = "markdown", .extension = ".md"},
          {.name = "html", .extension = ".html"},
          {.name = "google-benchmark"},
          {.name = "github-action"},
          {.name = "bencher"},
          {.name = "none"}};
}

Destinations::Render record_renderer(const results::Record& record, const results::Rows& rows) {
  return [&](const std::string& format, std::ostream& out) {
    if (format == "json") {
      results::write_json(record, rows, out);
    } else if (format == "csv") {
      report::write_csv_header(out);
      report::write_csv_lines(record, rows, out);
    } else if (format == "google-benchmark") {
      out << report::to_google_benchmark(gathered(record, rows, true));
    } else if (format == "github-action") {
      out << report::to_github_action(gathered(record, rows));
    } else if (format == "bencher") {
      out << report::to_bencher(gathered(record, rows));
    } else if (format == "html") {
      out << report::to_html(gathered(record, rows));
    } else if (format != "none") {
      write_document(report::describe(record, rows), format, out);
    }
  };
}

}  // namespace vkbench::app
