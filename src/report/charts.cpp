#include "report/charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "report/comparison_report.h"
#include "report/escape.h"
#include "report/units.h"

namespace vkbench::report {
namespace {

using results::Row;

constexpr std::size_t kColours = 8;  // the style sheet's .c0 to .c7
constexpr std::array kDashes{"none", "7 4", "2 3", "9 3 2 3", "14 4", "1 6"};

struct Curve {
  std::size_t run;
  std::string name;  // the variant and its parameters
  const results::Series* series;
};

/// The curves that can share axes, by their title and unit.
using Panels = std::map<std::pair<std::string, std::string>, std::vector<Curve>>;

enum class Grouping { kByType, kByVariant };

Panels panels(const std::vector<results::Curves>& runs, Grouping grouping) {
  Panels all;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const auto& [name, series] : runs[run].series()) {
      const Row& row = series.largest();
      std::string label = row.variant;
      for (const std::string& parameter : results::assignments(row.params)) {
        label += " " + parameter;
      }
      label += std::ranges::all_of(series.rows, std::mem_fn(&Row::verified)) ? "" : ", unverified";
      const std::string title =
          row.benchmark + " " + row.type + (grouping == Grouping::kByVariant ? " " + row.variant : "");
      all[{title, row.metric.unit}].push_back({.run = run, .name = label, .series = &series});
    }
  }
  return all;
}

/// Maps the logarithms that it has been shown onto pixels, from whole number to whole number.
struct Axis {
  double start;
  double end;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void include(double value) {
    low = std::min(low, std::floor(value));
    high = std::max({high, std::ceil(value), low + 1});
  }
  double at(double value) const {
    return start + (end - start) * (std::clamp(value, low, high) - low) / (high - low);
  }

  std::vector<int> ticks() const {
    std::vector<int> values;
    for (auto value = static_cast<int>(low); value <= high; value += static_cast<int>(high - low) / 10 + 1) {
      values.push_back(value);
    }
    return values;
  }
};

double log_size(const Row& row) { return std::log2(std::max(1.0, static_cast<double>(row.n.value_or(1)))); }

std::string grid(const Axis& x, const Axis& y, const std::string& unit) {
  std::string svg;
  for (const int power : x.ticks()) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}" text-anchor="middle">)"
        R"(2<tspan dy="-5" font-size="9">{4}</tspan></text>)",
        x.at(power), y.start, y.end, y.start + 20, power);
  }
  for (const int power : y.ticks()) {
    const double rate = std::pow(10.0, power);
    const RateScale scale(rate, unit);
    svg += fmt::format(
        R"(<path class="grid" d="M{1} {0:.1f}H{2}"/><text x="{3}" y="{0:.1f}" dy="4" text-anchor="end">)"
        "{4:g} {5}</text>",
        y.at(power), x.start, x.end, x.start - 6, rate / scale.divisor, escape_xml(scale.unit));
  }
  return svg;
}

std::string draw(const Curve& curve, const Axis& x, const Axis& y, const char* dashes) {
  std::string points;
  std::string svg;
  for (const Row* row : curve.series->rows) {
    const double left = x.at(log_size(*row));
    const auto height = [&](double time) { return y.at(std::log10(row->rate_at(time))); };
    points += fmt::format("{:.1f},{:.1f} ", left, height(row->seconds->median));
    if (const auto& interval = row->seconds->interval) {
      svg += fmt::format(R"(<path class="interval" d="M{:.1f} {:.1f}V{:.1f}"/>)", left, height(interval->low),
                         height(interval->high));
    }
    svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"><title>{}: {}</title></circle>)", left,
                       height(row->seconds->median), escape_xml(row->id),
                       escape_xml(rate_text(row->rate(), row->metric.unit)));
  }
  return fmt::format(R"(<polyline points="{}" stroke-dasharray="{}"/>{})", points, dashes, svg);
}

std::string chart(const Panels::value_type& panel, bool several_runs) {
  const auto& [key, curves] = panel;
  Axis x{104, 506};
  Axis y{250, 10};
  std::map<std::string, std::size_t> variants;
  for (const Curve& curve : curves) {
    variants.emplace(curve.name, variants.size());
    for (const Row* row : curve.series->rows) {
      x.include(log_size(*row));
      y.include(std::log10(row->rate()));
    }
  }
  std::string svg = grid(x, y, key.second);
  std::string legend;
  for (const Curve& curve : curves) {
    // Colour tells the runs apart, and dashes the variants. With one run, colour is free for the variants.
    const std::size_t variant = variants.at(curve.name);
    const std::size_t colour = (several_runs ? curve.run : variant) % kColours;
    const char* dashes = kDashes.at((several_runs ? variant : variant / kColours) % kDashes.size());
    svg += fmt::format(R"(<g class="c{}">{}</g>)", colour, draw(curve, x, y, dashes));
    legend += fmt::format(R"(<li><svg class="c{}" width="28" height="8"><polyline points="0,4 28,4" )"
                          R"(stroke-dasharray="{}"/></svg> {} {}</li>)",
                          colour, dashes, several_runs ? run_tag(curve.run) : "", escape_xml(curve.name));
  }
  return fmt::format(R"(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 520 280" role="img" )"
                     R"(aria-label="{0}: rate against size">{1}</svg><ul>{2}</ul></figure>)",
                     escape_xml(key.first), svg, legend);
}

/// The plainest case comes before the fastest, so that one run's bar is not for easier keys than another's.
std::pair<std::ptrdiff_t, double> standing(const Curve& curve) {
  return {-std::ssize(curve.series->largest().params), curve.series->headline_rate()};
}

}  // namespace

Figure size_charts(const std::vector<results::Curves>& runs) {
  std::string figures;
  for (Panels::value_type& panel : panels(runs, Grouping::kByType)) {
    std::erase_if(panel.second, [](const Curve& curve) { return !curve.series->largest().n; });
    if (std::ranges::any_of(panel.second, [](const Curve& c) { return c.series->rows.size() > 1; })) {
      figures += chart(panel, runs.size() > 1);
    }
  }
  return {"<div class=\"gallery\">" + figures + "</div>"};
}

Figure peak_bars(const std::vector<results::Curves>& runs) {
  // Variants measure different things, such as shared memory and a copy, so each has its own bars.
  std::string figures;
  for (const auto& [key, curves] : panels(runs, Grouping::kByVariant)) {
    std::map<std::size_t, const Curve*> best;
    for (const Curve& curve : curves) {
      if (!curve.series->largest().on_cpu()) {
        const Curve*& leader = best.emplace(curve.run, &curve).first->second;
        leader = standing(curve) > standing(*leader) ? &curve : leader;
      }
    }
    double longest = 0;
    for (const auto& [run, curve] : best) {
      longest = std::max(longest, curve->series->headline_rate());
    }
    std::string bars;
    for (const auto& [run, curve] : best) {
      const std::string size = size_text(curve->series->largest().n);
      bars += fmt::format(
          R"(<p><b>{}</b> <small>{}, {}{}{}</small></p><div class="bar c{}" style="width:{:.1f}%"></div>)",
          escape_xml(rate_text(curve->series->headline_rate(), key.second)), run_tag(run),
          escape_xml(curve->name), size.empty() ? "" : ", n = " + size,
          curve->series->headline_caveats().cached ? ", fits a cache" : "", run % kColours,
          100 * curve->series->headline_rate() / longest);
    }
    if (!bars.empty()) {
      figures += "<figure><figcaption>" + escape_xml(key.first) + "</figcaption>" + bars + "</figure>";
    }
  }
  return {"<div class=\"gallery peaks\">" + figures + "</div>"};
}

}  // namespace vkbench::report
