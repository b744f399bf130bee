#include "report/html.h"

#include <algorithm>

#include "report/charts.h"
#include "report/comparison_report.h"
#include "report/escape.h"
#include "report/record_report.h"
#include "report/units.h"

namespace vkbench::report {
namespace {

constexpr const char* kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --page: #fff; --card: #f6f7f9; --ink: #1c2026; --soft: #5a6370; --rule: #d9dde3 }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171c; --card: #1d2128; --ink: #e4e7ec; --soft: #9aa3b0; --rule: #343a45 }
}
body { font: 14px/1.45 system-ui, sans-serif; background: var(--page); color: var(--ink);
       max-width: 1180px; margin: 24px auto; padding: 0 16px; overflow-wrap: break-word }
h1 { font-size: 24px } h2 { font-size: 17px; margin: 26px 0 10px }
.warning { border-left: 4px solid #d98a1f; padding: 6px 10px; background: var(--card) }
.scroll { overflow-x: auto; margin: 10px 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 3px 10px; border-bottom: 1px solid var(--rule); text-align: left }
th, small { color: var(--soft) }
.number { text-align: right; white-space: nowrap }
.gallery { display: grid; gap: 12px; grid-template-columns: repeat(auto-fill, minmax(min(100%, 440px), 1fr)) }
.peaks { grid-template-columns: repeat(auto-fill, minmax(min(100%, 280px), 1fr)) }
figure { margin: 0; padding: 10px 14px; background: var(--card); border-radius: 8px }
figcaption { font-weight: 600 } figure p { margin: 6px 0 2px }
figure ul { display: flex; flex-wrap: wrap; gap: 0 14px; list-style: none; margin: 0; padding: 0; font-size: 12px }
.bar { height: 8px; min-width: 2px; border-radius: 2px; background: currentColor }
text { fill: var(--soft); font-size: 11px } .grid { stroke: var(--rule) }
polyline { fill: none; stroke: currentColor; stroke-width: 2 } circle { fill: currentColor }
.interval { stroke: currentColor; stroke-width: 7; opacity: .35 }
.c0 { color: #3a83dc } .c1 { color: #e0782a } .c2 { color: #2aa574 } .c3 { color: #c65bb4 }
.c4 { color: #b39a17 } .c5 { color: #22a7bd } .c6 { color: #dc5058 } .c7 { color: #8a82dd }
</style>
)";

std::string element(const std::string& tag, const std::string& text, const std::string& style = "") {
  return "<" + tag + (style.empty() ? "" : " class=\"" + style + "\"") + ">" + escape_xml(text) + "</" + tag +
         ">";
}

std::string markup(const Heading& heading) { return element("h2", heading.text); }
std::string markup(const Paragraph& paragraph) {
  return element("p", paragraph.text, paragraph.warning ? "warning" : "");
}
std::string markup(const Figure& figure) { return figure.html; }

std::string markup(const Table& given) {
  const Table table = with_note_column(given);
  std::string html = "<div class=\"scroll\"><table><tr>";
  for (const Table::Column& column : table.columns) {
    html += element("th", column.title, column.numeric ? "number" : "");
  }
  for (const Table::Line& line : table.lines) {
    html += "</tr>\n<tr>";
    for (std::size_t i = 0; i < line.cells.size(); ++i) {
      html += element("td", line.cells[i], table.columns[i].numeric ? "number" : "");
    }
  }
  return html + "</tr></table></div>";
}

std::vector<Block> figures(const std::vector<results::Curves>& runs) {
  std::vector<Block> blocks{Heading{"Peak rates"}, peak_bars(runs)};
  if (const Figure charts = size_charts(runs); charts.html.contains("<svg")) {
    blocks.insert(blocks.end(), {Heading{"Rate against size"}, charts});
  }
  Table table{{{"run"}, {"benchmark"}, {"the device is faster"}, {"sizes compared"}}};
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const results::Crossover& crossover : runs[run].crossovers()) {
      table.lines.push_back({{run_tag(run), crossover.name,
                              crossover.n ? "from n = " + size_text(crossover.n) : "not at the largest size",
                              size_text(crossover.smallest) + " to " + size_text(crossover.largest)}});
    }
  }
  if (!table.lines.empty()) {
    blocks.insert(blocks.end(),
                  {Heading{"Device against CPU"},
                   Paragraph{"The best variant of each, by the time that the host waits, with the data "
                             "already in place."},
                   table});
  }
  return blocks;
}

/// The figures go between a document's introduction and its first heading.
std::string page(Document document, const std::vector<Block>& inserted) {
  auto& blocks = document.blocks;
  blocks.insert(
      std::ranges::find_if(blocks, [](const Block& b) { return std::holds_alternative<Heading>(b); }),
      inserted.begin(), inserted.end());
  std::string html = kHead + element("title", document.title) + "\n" + element("h1", document.title) + "\n";
  for (const Block& block : blocks) {
    html += std::visit([](const auto& held) { return markup(held); }, block) + "\n";
  }
  return html + "</html>\n";
}

}  // namespace

std::string to_html(const results::Record& record) {
  const std::vector<results::Curves> runs{results::Curves(record)};
  Table properties{{{"property"}, {"value"}}, {{{"host", record.host.cpu}}, {{"system", record.host.os}}}};
  const results::Device device = record.device.value_or(results::Device{});
  for (const auto& [pointer, value] : device.properties) {
    properties.lines.push_back({{pointer.substr(1), results::to_string(value)}});
  }
  Document document = describe(record, lazy_list(record.rows));
  document.blocks.insert(document.blocks.end(), {Heading{"Device"}, properties});
  return page(std::move(document), figures(runs));
}

std::string to_html(const results::Comparison& comparison) {
  return page(describe(comparison), figures(comparison.runs));
}

}  // namespace vkbench::report
