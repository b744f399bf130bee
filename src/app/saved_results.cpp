#include "app/saved_results.h"

#include <algorithm>
#include <future>
#include <iostream>

#include "report/comparison_report.h"
#include "report/csv.h"
#include "report/html.h"
#include "report/machine_formats.h"
#include "results/identity.h"
#include "results/json.h"
#include "results/pattern.h"
#include "support/error.h"
#include "support/text.h"

namespace vkbench::app {
namespace {

results::Record load_one(const std::filesystem::path& file, const std::vector<std::string>& filters) {
  results::Record record = results::read_without_samples(file);
  std::erase_if(record.rows, [&](const results::Row& row) { return !results::selected(filters, row.id); });
  return record;
}

std::vector<results::Record> load(const Paths& files, const std::vector<std::string>& filters) {
  // Parsing is most of the time. A file being parsed takes several times its size, so only a few are at once.
  constexpr std::size_t kAtOnce = 4;
  std::vector<results::Record> records;
  std::vector<std::future<results::Record>> started;
  while (records.size() < files.size()) {
    while (started.size() < std::min(files.size(), records.size() + kAtOnce)) {
      started.push_back(std::async(std::launch::async, load_one, files[started.size()], filters));
    }
    records.push_back(started[records.size()].get());
  }
  const auto is_empty = [](const results::Record& record) { return record.rows.empty(); };
  if (!filters.empty() && std::ranges::all_of(records, is_empty)) {
    throw UsageError("--filter " + join(filters) + " matches no case in these files");
  }
  results::pair_ids(records);
  return records;
}

}  // namespace

std::vector<Format> comparison_formats() {
  return {{"table", ".txt"}, {"markdown", ".md"}, {"html", ".html"}, {"csv", ".csv"}, {"json", ".json"}};
}

void compare_files(const Paths& files, const std::vector<std::string>& filters, const OutputOptions& output) {
  const Destinations destinations(comparison_formats(), output, files);
  const std::vector<results::Record> records = load(files, filters);
  const results::Comparison comparison(records);
  const auto render = [&](const std::string& format, std::ostream& out) {
    if (format == "html") {
      out << report::to_html(comparison);
    } else if (format == "csv") {
      report::write_csv_header(out);
      for (const results::Record& record : records) {
        report::write_csv_lines(record, lazy_list(record.rows), out);
      }
    } else if (format == "json") {
      out << report::to_json(comparison);
    } else {
      write_document(report::describe(comparison), format, out);
    }
  };
  destinations.finish(render, std::cout);
}

void report_file(const std::filesystem::path& file, const OutputOptions& output) {
  const Destinations destinations(record_formats(), output, {file});
  const results::Record record = results::read_record(file);
  destinations.finish(record_renderer(record, lazy_list(record.rows)), std::cout);
}

}  // namespace vkbench::app
