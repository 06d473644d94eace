#include <algorithm>
#include <span>

#include "absl/strings/str_split.h"
#include "core/status.h"
#include "profile/count_chars.h"
#include "profile/render/figures.h"
#include "profile/render/view.h"
#include "textmill/profile_render.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace render {
namespace {

constexpr size_t kLineWidth = 100;
constexpr size_t kTerminalColumns = 100;
constexpr size_t kTerminalExamples = 3;
constexpr size_t kListedRows = 20;
constexpr size_t kTerminalBars = 10;
constexpr int64_t kBarWidth = 20;

// Of `steps`, rounded up so that only nothing looks like nothing.
int64_t StepsFor(int64_t count, int64_t tallest, int64_t steps) {
  return (count * steps + tallest - 1) / tallest;
}

class TerminalWriter {
 public:
  std::string Write(const View& view) {
    Line(0, view.title);
    Wrapped(0, view.sizes, ", ");
    if (!view.scope.empty()) WriteFindings(view);
    if (!view.columns.empty()) WriteColumns(view.columns);
    return std::move(out_);
  }

 private:
  // All text leaves through here.
  void Line(size_t indent, std::string_view text) {
    out_ += Concat(std::string(indent, ' '), Shown(text, 4 * kLineWidth), '\n');
  }

  void Wrapped(size_t indent, const Strings& parts, std::string_view separator) {
    std::string line;
    for (const std::string& part : parts) {
      if (!line.empty()) line += separator;
      if (!line.empty() &&
          indent + tally::CountChars(line) + tally::CountChars(part) > kLineWidth) {
        Line(indent, line.substr(0, line.find_last_not_of(' ') + 1));
        line.clear();
      }
      line += part;
    }
    if (!line.empty()) Line(indent, line);
  }

  void WriteFindings(const View& view) {
    out_ += "\nFINDINGS\n";
    Line(0, view.scope);
    for (const Card& card : view.findings) {
      const std::string_view mark = card.tone == Tone::kFailed    ? "✗"
                                    : card.tone == Tone::kTrouble ? "!"
                                                                  : "·";
      const bool is_aside = card.summary.find_first_of("0123456789") == 0;
      out_ += '\n';
      Line(0, is_aside ? Concat(mark, ' ', card.title, ": ", card.summary, " (", card.figure, ")")
                       : Concat(mark, ' ', card.title, ": ", card.figure, ' ', card.summary));
      WriteBody(card);
    }
    if (view.not_found.empty()) return;
    Strings absent = view.not_found;
    absent[0].insert(0, "✓ None found: ");
    out_ += '\n';
    Wrapped(0, absent, ", ");
  }

  void WriteColumns(std::span<const Card> columns) {
    out_ += "\nCOLUMNS\n";
    for (const Card& card : columns.first(std::min(columns.size(), kTerminalColumns))) {
      out_ += '\n';
      Line(0, Concat(Shown(card.title, 120), "  (", card.tag, ")", card.summary.empty() ? "" : "  ",
                     card.summary));
      WriteBody(card);
    }
    if (columns.size() <= kTerminalColumns) return;
    out_ += '\n';
    Line(0, Concat("… and ", Grouped(std::ssize(columns.subspan(kTerminalColumns))),
                   " more, which the JSON and the HTML page have"));
  }

  void WriteBody(const Card& card) {
    if (!card.hint.empty()) Wrapped(4, absl::StrSplit("! " + card.hint, ' '), " ");
    Strings facts;
    for (const auto& [name, value] : card.facts) facts.push_back(Concat(name, ' ', value));
    Wrapped(4, facts, "   ");
    for (const Chart& chart : card.charts) {
      chart.is_histogram ? WriteHistogram(chart) : WriteRanking(chart);
    }
    // Where nothing is wrong, examples would only make the summary longer.
    if (card.tone != Tone::kPlain || card.tag == "other_scripts") WriteExamples(card.examples);
  }

  void WriteHistogram(const Chart& chart) {
    constexpr std::string_view kHeights[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const int64_t tallest = chart.tallest();
    std::string bars;
    for (const Bar& bar : chart.bars) {
      const std::string_view height = kHeights[StepsFor(bar.count, tallest, 8)];
      bars += Concat(height, chart.bars.size() <= 12 ? height : "");
    }
    Line(4, Concat(chart.title, ": ", chart.low, ' ', bars, ' ', chart.high));
  }

  // A long ranking keeps both of its ends. Labels come last, since their width is unknown.
  void WriteRanking(const Chart& chart) {
    constexpr size_t kEnd = 3;
    const size_t size =
        chart.is_top_only ? std::min(chart.bars.size(), 2 * kEnd) : chart.bars.size();
    const int64_t tallest = chart.tallest();
    for (size_t i = 0; i < size; ++i) {
      if (size > kTerminalBars && i == kEnd) {
        Line(4, Concat("… ", Grouped(static_cast<int64_t>(size - 2 * kEnd)), " more"));
        i = size - kEnd;
      }
      const std::string count = Grouped(chart.bars[i].count);
      const int64_t steps = StepsFor(chart.bars[i].count, tallest, kBarWidth);
      std::string line;
      for (int64_t step = 0; step < kBarWidth; ++step) line += step < steps ? "▇" : " ";
      line.append(1 + Grouped(tallest).size() - count.size(), ' ');
      Line(4, Concat(line, count, "  ", Shown(chart.bars[i].label, 60)));
    }
  }

  void WriteExamples(std::span<const Example> examples) {
    Strings rows;
    for (size_t i = 0; i < std::min(examples.size(), kTerminalExamples + kListedRows); ++i) {
      const auto& [row, place, text, note] = examples[i];
      if (i >= kTerminalExamples) {
        rows.push_back(Concat(rows.empty() ? "also row " : "", row));
      } else {
        Line(4, Concat("row ", row, "  \"", Shown(text, 64), '"', note.empty() ? "" : "  ", note));
      }
    }
    Wrapped(4, rows, ", ");
  }

  std::string out_;
};

}  // namespace
}  // namespace render

absl::StatusOr<std::string> RenderProfileText(std::string_view report) {
  TEXTMILL_ASSIGN_OR_RETURN(const render::View view, render::ViewOf(report));
  return render::TerminalWriter().Write(view);
}

}  // namespace textmill
