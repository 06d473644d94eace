#include <algorithm>
#include <span>

#include "core/status.h"
#include "profile/render/figures.h"
#include "profile/render/page_style.h"
#include "profile/render/view.h"
#include "textmill/profile_render.h"

namespace textmill {
namespace render {
namespace {

constexpr size_t kPageBars = 200;
constexpr size_t kLongestPageText = 500;

// Markup has to be a literal, so no string from a report can become any.
struct Markup {
  consteval Markup(const char* literal) : text(literal) {}

  const char* text;
};

class PageWriter {
 public:
  std::string Write(const View& view) {
    Put("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" "
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    Put("<title>", view.title, " · textmill profile</title>\n<style>");
    out_ += kPageStyle;
    Put("</style></head>\n<body><p class=\"soft\">textmill profile</p>");
    Put("<h1>", view.title, "</h1>");
    Put("<p class=\"soft\">", Joined(view.sizes, " · "), "</p>\n");
    if (!view.scope.empty()) WriteFindings(view);
    if (!view.columns.empty()) WriteColumns(view.columns);
    Put("</body></html>\n");
    return std::move(out_);
  }

 private:
  static std::string Joined(const Strings& parts, std::string_view separator) {
    std::string joined;
    for (const std::string& part : parts) joined += Concat(joined.empty() ? "" : separator, part);
    return joined;
  }

  void Put(Markup markup) { out_ += markup.text; }

  // `text` may stand in an element, or in an attribute in double quotes.
  void Put(Markup before, std::string_view text, Markup after) {
    Put(before);
    for (const char c : Shown(text, kLongestPageText)) {
      if (c == '<' || c == '>' || c == '&' || c == '"') {
        out_ += Concat("&#", static_cast<int>(c), ';');
      } else {
        out_ += c;
      }
    }
    Put(after);
  }

  // Rounded up, so that only nothing looks like nothing.
  static std::string PercentOf(int64_t count, int64_t tallest) {
    return Concat((100 * count + tallest - 1) / tallest, '%');
  }

  void WriteFindings(const View& view) {
    Put("<h2>Findings</h2><p class=\"soft\">", view.scope, "</p>\n");
    for (const std::string& message : view.failed) {
      Put("<p class=\"banner failed\"><b>Failed</b> ", message, "</p>\n");
    }
    if (!view.not_found.empty()) {
      Put("<p class=\"banner good\"><b>None found</b> ", Joined(view.not_found, ", "), "</p>\n");
    }
    WriteCards(view.findings);
  }

  void WriteColumns(std::span<const Card> columns) {
    Put("<h2>Columns</h2>\n");
    WriteCards(columns.first(std::min(columns.size(), kColumnsWithCharts)));
    if (columns.size() <= kColumnsWithCharts) return;
    const std::span<const Card> rest = columns.subspan(kColumnsWithCharts);
    Put("<details class=\"rest\"><summary>", Grouped(std::ssize(rest)), " more</summary><ul>\n");
    for (const Card& card : rest) {
      Strings parts = {card.tag};
      if (!card.summary.empty()) parts.push_back(card.summary);
      if (!card.hint.empty()) parts.push_back(card.hint);
      for (const auto& [name, value] : card.facts) parts.push_back(Concat(name, ' ', value));
      Put("<li><q>", card.title, "</q>");
      Put("<small>", Joined(parts, " · "), "</small></li>\n");
    }
    Put("</ul></details>\n");
  }

  void WriteCards(std::span<const Card> cards) {
    Put("<div class=\"cards\">\n");
    for (const Card& card : cards) WriteCard(card);
    Put("</div>\n");
  }

  void WriteCard(const Card& card) {
    constexpr std::string_view kToneClasses[] = {"failed", "trouble", "plain"};
    Put("<article class=\"", kToneClasses[static_cast<size_t>(card.tone)], "\">");
    Put("<header><h3>", Shown(card.title, 160), "</h3>");
    Put("<code>", card.tag, "</code></header>");
    if (!card.figure.empty()) {
      Put("<p class=\"lead\"><b>", card.figure, "</b> ");
      Put("<span>", card.summary, "</span></p>");
    } else if (!card.summary.empty()) {
      Put("<p class=\"missing\">", card.summary, "</p>");
    }
    if (!card.hint.empty()) Put("<p class=\"missing\">", card.hint, "</p>");
    if (!card.facts.empty()) WriteFacts(card.facts);
    for (const Chart& chart : card.charts) {
      Put("<figure><figcaption>", chart.title, "</figcaption>");
      chart.is_histogram ? WriteHistogram(chart) : WriteRanking(chart);
      Put("</figure>");
    }
    if (!card.examples.empty()) WriteExamples(card);
    Put("</article>\n");
  }

  void WriteFacts(const StringPairs& facts) {
    facts.size() > 6 ? Put("<dl class=\"many\">") : Put("<dl>");
    for (const auto& [name, value] : facts) {
      Put("<div><dt>", name, "</dt>");
      Put("<dd>", value, "</dd></div>");
    }
    Put("</dl>");
  }

  void WriteHistogram(const Chart& chart) {
    const int64_t tallest = chart.tallest();
    Put("<div class=\"histogram\">");
    for (const Bar& bar : chart.bars) {
      Put("<span title=\"", Concat(bar.label, ": ", Grouped(bar.count)), "\">");
      Put("<i style=\"height:", PercentOf(bar.count, tallest), "\"></i></span>");
    }
    Put("</div><p class=\"axis\"><span>", chart.low, "</span> ");
    Put("<span>", chart.high, "</span></p>");
  }

  void WriteRanking(const Chart& chart) {
    const int64_t tallest = chart.tallest();
    Put("<div class=\"ranking scroll\">");
    for (const Bar& bar : std::span(chart.bars).first(std::min(chart.bars.size(), kPageBars))) {
      Put("<p style=\"--share:", PercentOf(bar.count, tallest), "\">");
      Put("<q>", Shown(bar.label, 100), "</q> ");
      Put("<b>", Grouped(bar.count), "</b></p>");
    }
    if (chart.bars.size() > kPageBars) {
      Put("<small>… and ", Grouped(static_cast<int64_t>(chart.bars.size() - kPageBars)),
          " more</small>");
    }
    Put("</div>");
  }

  // A card with a chart is full already, so its examples start closed.
  void WriteExamples(const Card& card) {
    card.charts.empty() ? Put("<details open>") : Put("<details>");
    Put("<summary>", Concat(card.examples_title, " (", card.examples.size(), ")"),
        "</summary><ul class=\"scroll\">");
    for (const auto& [row, place, text, note] : card.examples) {
      Put("<li><q>", text, "</q>");
      Put("<small title=\"", place, "\">");
      Put("", Concat("row ", row, note.empty() ? "" : " · ", note), "</small></li>");
    }
    Put("</ul></details>");
  }

  std::string out_;
};

}  // namespace
}  // namespace render

absl::StatusOr<std::string> RenderProfileHtml(std::string_view report) {
  TEXTMILL_ASSIGN_OR_RETURN(const render::View view, render::ViewOf(report));
  return render::PageWriter().Write(view);
}

}  // namespace textmill
