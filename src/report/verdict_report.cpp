#include "report/verdict_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/escape.h"
#include "report/units.h"
#include "support/text.h"

namespace vkbench::report {
namespace {

using gate::CaseVerdict;
using gate::Finding;
using gate::Verdict;

std::string tally(const Verdict& verdict) {
  std::map<Finding, int> counts;
  for (const CaseVerdict& each : verdict.cases) {
    ++counts[each.finding];
  }
  std::vector<std::string> pieces;
  pieces.reserve(counts.size());
  for (const auto& [finding, count] : counts) {
    pieces.push_back(fmt::format("{} {}", count, to_string(finding)));
  }
  return join(pieces) + ", against " + count_text(verdict.baseline_runs, "baseline run") + ".";
}

std::string notes(const CaseVerdict& each) {
  std::vector<std::string> all = each.notes;
  if (each.unverified) {
    all.emplace_back("unverified");
  }
  if (!each.gated) {
    all.emplace_back("not gated");
  }
  return join(all, "; ");
}

std::string interval_text(const gate::Change& change) {
  return change_text(change.interval.low) + " to " + change_text(change.interval.high);
}

Table::Line line_for(const CaseVerdict& each) {
  Table::Line line{
      .cells = {each.id, to_string(each.finding), each.rate ? rate_text(*each.rate, each.unit) : ""},
      .note = notes(each),
      .alarming = each.blocks()};
  if (each.change) {
    line.cells.insert(line.cells.end(), {change_text(each.change->estimate), interval_text(*each.change),
                                         fmt::format("{:g}%", each.threshold * 100)});
  }
  return line;
}

std::string test_case(const std::string& name, const std::string& element, const std::string& message) {
  // GitLab shows an element's body, and other tools its message.
  const std::string content = fmt::format(
      fmt::runtime(element == "system-out" ? "<{0}>{1}</{0}>" : R"(<{0} message="{1}">{1}</{0}>)"), element,
      escape_xml(message));
  return fmt::format("    <testcase classname=\"vkbench.{}\" name=\"{}\">{}</testcase>\n",
                     escape_xml(name.substr(0, name.find('/'))), escape_xml(name), content);
}

std::string junit_element(const CaseVerdict& each) {
  if (!each.gated) {
    return "skipped";
  }
  if (each.finding == Finding::kSlower || each.finding == Finding::kMissing) {
    return "failure";
  }
  return each.blocks() ? "error" : "system-out";
}

}  // namespace

std::string to_string(gate::Decision decision) {
  switch (decision) {
    case gate::Decision::kPass:
      return "pass";
    case gate::Decision::kRegression:
      return "regression";
    case gate::Decision::kBroken:
      return "broken";
    default:
      return "undecided";
  }
}

Document describe(const Verdict& verdict) {
  Document document{"Verdict for " + verdict.title + ": " + to_string(verdict.decision)};
  for (const std::string& problem : verdict.problems) {
    document.blocks.emplace_back(Paragraph{problem, true});
  }
  if (!verdict.cases.empty()) {
    document.blocks.emplace_back(Paragraph{tally(verdict)});
  }
  for (const std::string& change : verdict.changes) {
    document.blocks.emplace_back(Paragraph{change});
  }
  std::multimap<Finding, const CaseVerdict*> worst_first;
  for (const CaseVerdict& each : verdict.cases) {
    worst_first.emplace(each.finding, &each);
  }
  Table table{
      {{"case"}, {"verdict"}, {"rate", true}, {"time", true}, {"95% interval", true}, {"limit", true}}};
  for (const auto& [finding, each] : worst_first) {
    table.lines.push_back(line_for(*each));
  }
  document.blocks.emplace_back(std::move(table));
  return document;
}

std::string to_junit(const Verdict& verdict) {
  std::map<std::string, int> counts;
  std::string body;
  if (!verdict.problems.empty()) {
    ++counts["error"];
    body += test_case("run", "error", join(verdict.problems, " "));
  }
  for (const CaseVerdict& each : verdict.cases) {
    std::vector<std::string> message{to_string(each.finding), notes(each)};
    if (each.change) {
      message[0] += fmt::format(": time {} ({}), limit {:g}%", change_text(each.change->estimate),
                                interval_text(*each.change), each.threshold * 100);
    }
    std::erase(message, "");
    ++counts[junit_element(each)];
    body += test_case(each.id, junit_element(each), join(message, "; "));
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{}" tests="{}" failures="{}" errors="{}" skipped="{}">
{}  </testsuite>
</testsuites>
)",
                     escape_xml(verdict.title), verdict.cases.size() + (verdict.problems.empty() ? 0 : 1),
                     counts["failure"], counts["error"], counts["skipped"], body);
}

std::string verdict_format_of(std::string_view text) {
  if (text.starts_with("<?xml") && text.contains("<testcase classname=\"vkbench.")) {
    return "junit";
  }
  if (text.starts_with('{') && text.contains("\n  \"decision\": ") && text.contains("\"baseline_runs\"")) {
    return "json";
  }
  if (text.starts_with("## Verdict for ")) {
    return "markdown";
  }
  return text.starts_with("Verdict for ") ? "table" : "";
}

}  // namespace vkbench::report
