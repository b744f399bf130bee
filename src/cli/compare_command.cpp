#include <iostream>

#include "cli/outputs.h"
#include "cli/result_commands.h"
#include "report/comparison_report.h"
#include "report/csv.h"
#include "report/html.h"
#include "report/machine_formats.h"
#include "results/json.h"
#include "results/pattern.h"
#include "support/error.h"
#include "support/text.h"

namespace vkbench::cli {
namespace {

std::vector<Format> formats() {
  return {{"table", ".txt"}, {"markdown", ".md"}, {"html", ".html"}, {"csv", ".csv"}, {"json", ".json"}};
}

std::vector<results::Record> load(const Paths& files, const std::vector<std::string>& filters) {
  std::vector<results::Record> records;
  bool any_row = false;
  for (const auto& file : files) {
    std::vector<results::Row>& rows = records.emplace_back(results::read_record(file)).rows;
    std::erase_if(rows, [&](const results::Row& row) { return !results::selected(filters, row.id); });
    for (results::Row& row : rows) {
      row.samples = results::Rounds();  // they would be most of the memory, and no comparison reads them
    }
    any_row = any_row || !rows.empty();
  }
  if (!any_row && !filters.empty()) {
    throw UsageError("--filter " + join(filters) + " matches no case in these files");
  }
  return records;
}

ExitCode compare(const Settings& settings) {
  const std::vector<std::string> names = settings.all("files");
  const Paths files(names.begin(), names.end());
  const Destinations destinations(formats(), settings.one("format"), settings.all("output"), files);
  const std::vector<results::Record> records = load(files, settings.all("filter"));
  const results::Comparison comparison(records);
  const auto render = [&](const std::string& format) {
    if (format == "html") {
      return report::to_html(comparison);
    }
    if (format == "csv") {
      return report::to_csv(records);
    }
    if (format == "json") {
      return report::to_json(comparison);
    }
    return (format == "markdown" ? report::to_markdown : report::to_text)(report::describe(comparison));
  };
  destinations.finish(render, std::cout);
  return ExitCode::kDone;
}

}  // namespace

Command compare_command() {
  return {"compare", "Set results from any devices side by side",
          "vkbench compare desktop.json phone.json -o report.html",
          joined({{{"files", Option::Kind::kArguments, "FILE.json", "The first is the reference"},
                   filter_option()},
                  output_options(formats())}),
          compare};
}

}  // namespace vkbench::cli
