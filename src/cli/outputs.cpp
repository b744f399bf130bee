#include "cli/outputs.h"

#include <algorithm>
#include <iostream>

#include "cli/terminal.h"
#include "report/csv.h"
#include "report/html.h"
#include "report/machine_formats.h"
#include "report/record_report.h"
#include "results/json.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace vkbench::cli {
namespace {

std::vector<std::string> listed(const std::vector<Format>& formats, std::string Format::* field) {
  std::vector<std::string> values;
  for (const Format& format : formats) {
    if (!(format.*field).empty()) {
      values.push_back(format.*field);
    }
  }
  return values;
}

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
  throw UsageError("unknown format \"" + word + "\"; " + suggest(word, listed(formats, &Format::name)));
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
                   join(listed(formats, &Format::extension)) + ", or write FORMAT:FILE");
}

std::vector<Format> record_formats() {
  return {{"table", ".txt"},   {"json", ".json"}, {"csv", ".csv"},
          {"markdown", ".md"}, {"html", ".html"}, {"google-benchmark"},
          {"github-action"},   {"bencher"},       {"none"}};
}

/// For the formats that need all rows at once.
results::Record gathered(results::Record record, const results::RowWalk& rows, bool with_samples = false) {
  record.rows.clear();
  rows([&](results::Row row) {
    if (!with_samples) {
      row.samples = results::Rounds();
    }
    record.rows.push_back(std::move(row));
  });
  return record;
}

Destinations::Render renderer(const results::Record& record, const results::RowWalk& rows) {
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

}  // namespace

std::filesystem::path output_path(const std::string& output) {
  // A colon after one letter is a Windows drive, and one after a digit, a dot or a slash is part of a name.
  const std::size_t colon = lower_case(output).find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
  return colon != std::string::npos && colon > 1 && output[colon] == ':' ? output.substr(colon + 1) : output;
}

std::vector<Option> output_options(const std::vector<Format>& formats) {
  return {{.name = "output",
           .kind = Option::Kind::kRepeated,
           .value_name = "[FORMAT:]FILE",
           .help = "Also write this file, in the format of its extension (" +
                   join(listed(formats, &Format::extension)) + "); repeatable",
           .aliases = "-o"},
          {.name = "format",
           .value_name = "FORMAT",
           .help = "What goes to standard output: " + join(listed(formats, &Format::name)),
           .choices = listed(formats, &Format::name)}};
}

void write_document(const report::Document& document, const std::string& format, std::ostream& out) {
  if (format == "markdown") {
    report::write_markdown(document, out);
  } else {
    report::write_text(document, out, takes_colour(out));
  }
}

Destinations::Destinations(const std::vector<Format>& formats, const std::optional<std::string>& shown_format,
                           const std::vector<std::string>& outputs, const Paths& protected_files)
    : shown_format_(require_format(formats, shown_format.value_or(formats.front().name))) {
  for (const std::string& output : outputs) {
    const std::string format = format_of(formats, output);
    const std::filesystem::path path = output_path(output);
    const auto is_among = [&](const Paths& others) {
      return std::any_of(others.begin(), others.end(),
                         [&](const auto& other) { return same_file(path, other); });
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

std::vector<Option> output_options() { return output_options(record_formats()); }

Outputs::Outputs(const Settings& settings, const Paths& protected_files)
    : destinations_(record_formats(), settings.one("format"), settings.all("output"), protected_files) {}

void Outputs::save(const results::Record& record, const results::RowWalk& rows) const {
  destinations_.save(renderer(record, rows));
}

void Outputs::finish(const results::Record& record, const results::RowWalk& rows) const {
  destinations_.finish(renderer(record, rows), std::cout);
}

}  // namespace vkbench::cli
