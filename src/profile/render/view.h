// What a report says, in words and charts, for the terminal and the page to lay out. The strings
// are plain text, and may hold anything that the data does.
#ifndef TEXTMILL_SRC_PROFILE_RENDER_VIEW_H_
#define TEXTMILL_SRC_PROFILE_RENDER_VIEW_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "profile/render/report_node.h"
#include "textmill/options.h"

namespace textmill::render {

struct Bar {
  std::string label;
  int64_t count = 0;
};

struct Chart {
  int64_t tallest() const;  // At least 1.

  std::string title;
  std::vector<Bar> bars;
  // A histogram has these at the ends of its axis. Other charts rank named things.
  std::string low;
  std::string high;
  bool is_histogram = false;
  bool is_top_only = false;  // The last bars of the ranking are not the rarest things.
};

struct Example {
  int64_t row = 0;
  std::string place;
  std::string text;
  std::string note;
};

enum class Tone { kFailed, kTrouble, kPlain };

// One finding or one column.
struct Card {
  std::string title;
  std::string tag;  // A finding's name in fail_on, or a column's types.
  Tone tone = Tone::kPlain;
  std::string figure;
  std::string summary;
  std::string hint;
  StringPairs facts;
  std::vector<Chart> charts;
  std::string examples_title = "Examples";
  std::vector<Example> examples;
};

// A browser is slow to lay out more than this. Further columns get a line each.
inline constexpr size_t kColumnsWithCharts = 300;

struct View {
  std::string title;
  Strings sizes;      // Such as "24 rows".
  std::string scope;  // The columns that findings were looked for in. Empty if there are none.
  Strings failed;
  std::vector<Card> findings;  // The gravest first.
  Strings not_found;
  std::vector<Card> columns;  // A nested one follows its parent, as "a.b" or "a[]".
};

absl::StatusOr<View> ViewOf(std::string_view report);

void AddFindingCards(const ReportNode& findings, View& view);
void AddColumnCards(const ReportNode& columns, View& view);

// Of an object of counts, the largest first.
Chart RankingOf(std::string title, const ReportNode& counts);

// Of an object with "edges" and "counts". It has no bars if those do not fit together.
Chart HistogramOf(std::string title, const ReportNode& histogram);

// The first few strings of an array, between commas.
std::string ListOf(const ReportNode& names);

}  // namespace textmill::render

#endif  // TEXTMILL_SRC_PROFILE_RENDER_VIEW_H_
