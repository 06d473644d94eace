#include <algorithm>
#include <utility>

#include "core/json_writer.h"
#include "core/status.h"
#include "dataset/numbers.h"
#include "profile/render/figures.h"
#include "profile/render/view.h"
#include "unicode/utf8_codec.h"

namespace textmill::render {
namespace {

// A range is "a-b", which leaves b out, or one length. The last, "b-b", has the longest cells.
Chart LengthChart(const ReportNode& ranges) {
  const std::string_view unit = ranges.key == "str"    ? "characters"
                                : ranges.key == "list" ? "items"
                                                       : "bytes";
  Chart chart{.title = Concat("Length in ", unit), .is_histogram = true};
  bool has_wide_ranges = false;
  int64_t previous_low = 0;
  for (const ReportNode& range : ranges.items) {
    const size_t dash = range.key.find('-');
    const int64_t low = ParseInt64(range.key.substr(0, dash)).value_or(0);
    const int64_t high = ParseInt64(range.key.substr(dash + 1)).value_or(0);
    if (chart.bars.empty()) chart.low = Grouped(low);
    chart.high = Grouped(high);
    if (low >= high && has_wide_ranges) {
      chart.bars.back() = {Concat(previous_low, " to ", high),
                           chart.bars.back().count + range.count()};
    } else if (low < high && low + 1 < high) {
      has_wide_ranges = true;
      chart.bars.push_back({Concat(low, " to ", high - 1), range.count()});
    } else {
      chart.bars.push_back({Concat(low), range.count()});
    }
    previous_low = low;
  }
  return chart;
}

void AddStatistics(const ReportNode& column, Card& card) {
  const ReportNode& estimated = column["estimated"];
  for (const ReportNode& stats : column["cell_stats"].items) {
    const std::string type = column["cell_stats"].items.size() > 1 ? stats.key + " " : "";
    const std::string_view about = estimated["percentiles"] ? "≈" : "";
    const ReportNode& percentiles = stats["percentiles"];
    card.facts.emplace_back(type + "min", Figure(stats["min"]));
    for (const auto& [name, key] :
         {std::pair("25%", "25.0"), {"median", "50.0"}, {"75%", "75.0"}}) {
      card.facts.emplace_back(type + name, Concat(about, Figure(percentiles[key])));
    }
    for (const char* name : {"max", "mean", "stdev"}) {
      card.facts.emplace_back(type + name, Figure(stats[name]));
    }
  }
  if (const ReportNode& distinct = column["distinct_strings"]) {
    card.facts.emplace_back(
        "distinct", Concat(estimated["distinct_strings"] ? "≈" : "", Grouped(distinct.count())));
  }
  for (const auto& [name, key] :
       {std::pair("infinite", "infinite"), {"words like NA", "na_words"}}) {
    if (column[key]) card.facts.emplace_back(name, Grouped(column[key].count()));
  }
  for (const ReportNode& bound : estimated.items) {
    card.facts.emplace_back("error of " + bound.key, Concat("±", Percent(bound.number())));
  }
}

// A bin of integers leaves out its upper edge, so the last edge lies past the largest.
Chart ValueChart(const ReportNode& column) {
  Chart chart = HistogramOf("Values", column["histogram"]);
  const ReportNode& largest = column["cell_stats"]["int"]["max"];
  if (!largest || chart.bars.empty()) return chart;
  chart.high = Figure(largest);
  const std::vector<ReportNode>& edges = column["histogram"]["edges"].items;
  for (size_t bin = 0; bin < chart.bars.size(); ++bin) {
    ReportNode last = edges[bin + 1];
    last.text = JsonWriter().Value(last.number() - 1).Finish();
    const std::string low = Figure(edges[bin]);
    const std::string high = bin + 1 == chart.bars.size() ? chart.high : Figure(last);
    chart.bars[bin].label = low == high ? low : Concat(low, " to ", high);
  }
  return chart;
}

void AddColumnCharts(const ReportNode& column, Card& card) {
  std::vector<Chart> charts = {ValueChart(column), RankingOf("Classes", column["class_counts"]),
                               RankingOf("Values", column["bool_counts"])};
  for (const ReportNode& ranges : column["cell_length_ranges"].items) {
    charts.push_back(LengthChart(ranges));
  }
  for (Chart& chart : charts) {
    if (!chart.is_histogram || chart.low != chart.high) {
      if (!chart.bars.empty()) card.charts.push_back(std::move(chart));
    } else if (chart.title != "Values" && !chart.bars.empty()) {
      card.facts.emplace_back(Concat('l', chart.title.substr(1)), chart.low);
    }
  }
}

// The end of a long path tells its column from the others.
std::string PathOf(std::string_view parent, std::string_view step) {
  constexpr size_t kLongestParent = 80;
  if (parent.size() <= kLongestParent) return Concat(parent, step);
  return Concat("…", parent.substr(CharStartAtOrBefore(parent, parent.size() - kLongestParent)),
                step);
}

void AddColumn(const std::string& path, const ReportNode& column, View& view) {
  Card card{.title = path, .hint = column["hint"].text};
  const std::vector<ReportNode>& types = column["cell_types"].items;
  double cells = column["cell_missing"].number();
  for (const ReportNode& type : types) {
    cells += type.number();
    card.tag += Concat(card.tag.empty() ? "" : ", ", type.key);
    if (types.size() > 1) card.facts.emplace_back(type.key + " cells", Grouped(type.count()));
  }
  if (types.empty()) card.tag = "empty";
  if (const int64_t missing = column["cell_missing"].count(); missing != 0) {
    card.summary =
        Concat(Grouped(missing), " missing (", Percent(static_cast<double>(missing) / cells), ")");
  }
  AddStatistics(column, card);
  if (view.columns.size() < kColumnsWithCharts) AddColumnCharts(column, card);
  view.columns.push_back(std::move(card));
  if (column["items"]) AddColumn(PathOf(path, "[]"), column["items"], view);
  for (const ReportNode& field : column["fields"].items) {
    AddColumn(PathOf(path, Concat('.', field.key)), field, view);
  }
}

}  // namespace

void AddColumnCards(const ReportNode& columns, View& view) {
  for (const ReportNode& column : columns.items) AddColumn(column.key, column, view);
}

}  // namespace textmill::render
