#include "profile/render/view.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/status.h"
#include "profile/render/figures.h"

namespace textmill::render {

int64_t Chart::tallest() const {
  int64_t most = 1;
  for (const Bar& bar : bars) most = std::max(most, bar.count);
  return most;
}

Chart RankingOf(std::string title, const ReportNode& counts) {
  Chart chart{.title = std::move(title)};
  for (const ReportNode& count : counts.items) chart.bars.push_back({count.key, count.count()});
  std::ranges::stable_sort(chart.bars, std::greater(), &Bar::count);
  return chart;
}

Chart HistogramOf(std::string title, const ReportNode& histogram) {
  const std::vector<ReportNode>& edges = histogram["edges"].items;
  const std::vector<ReportNode>& counts = histogram["counts"].items;
  if (edges.size() != counts.size() + 1) return {};
  Chart chart{std::move(title), {}, Figure(edges.front()), Figure(edges.back()), true};
  for (size_t bin = 0; bin < counts.size(); ++bin) {
    chart.bars.push_back(
        {Concat(Figure(edges[bin]), " to ", Figure(edges[bin + 1])), counts[bin].count()});
  }
  return chart;
}

std::string ListOf(const ReportNode& names) {
  constexpr size_t kMostListed = 4;
  std::string list;
  for (size_t i = 0; i < names.items.size(); ++i) {
    if (i == kMostListed) return Concat(list, " and ", names.items.size() - i, " more");
    list += Concat(i == 0 ? "" : ", ", Shown(names.items[i].text, 80));
  }
  return list;
}

absl::StatusOr<View> ViewOf(std::string_view report) {
  TEXTMILL_ASSIGN_OR_RETURN(const ReportNode root, ParseReport(report));
  View view{.title = ListOf(root["filenames"])};
  if (view.title.empty()) view.title = "Dataset";
  if (const ReportNode& columns = root["column_info"]) {
    view.sizes = {Counted(root["number_of_items"].count(), "row"),
                  Counted(std::ssize(columns.items), "column")};
    for (const auto& [key, what] :
         {std::pair("rows_bad", " could not be read"), {"rows_repaired", " repaired"}}) {
      if (root[key]) view.sizes.push_back(Counted(root[key].count(), "row") + what);
    }
    AddColumnCards(columns, view);
  }
  if (root["findings"]) AddFindingCards(root["findings"], view);
  return view;
}

}  // namespace textmill::render
