// The rules of the option fail_on.
#include <algorithm>
#include <cmath>
#include <optional>

#include "batch/label_list.h"
#include "core/status.h"
#include "dataset/numbers.h"
#include "profile/render/figures.h"
#include "textmill/profile_render.h"

namespace textmill {
namespace render {
namespace {

struct Judged {
  std::string_view name;
  std::string_view unit;   // What it counts. None for a ratio.
  std::string_view needs;  // Besides findings.
};

constexpr std::string_view kNeedsAgainst = "a second dataset (\"against\")";
constexpr std::string_view kNeedsLabel = "a \"label\" column";
constexpr std::string_view kNeedsMaxLength = "a tokenizer and \"max_length\"";

constexpr Judged kJudged[] = {
    {"leakage", "row", kNeedsAgainst},
    {"exact_leakage", "row", kNeedsAgainst},
    {"duplicates", "row"},
    {"exact_duplicates", "row"},
    {"label_conflicts", "row", kNeedsLabel},
    {"exact_label_conflicts", "row", kNeedsLabel},
    {"missing_labels", "row", kNeedsLabel},
    {"imbalance", "", kNeedsLabel},
    {"empty", "row"},
    {"html", "row"},
    {"misdecoded", "row"},
    {"other_scripts", "row"},
    {"truncated_rows", "row", kNeedsMaxLength},
    {"truncated_tokens", "token", kNeedsMaxLength},
    {"unknown_tokens", "token", "a tokenizer"},
    {"padding", "token", "a tokenizer"},
};

// The message of a rule that is broken, or none.
absl::StatusOr<std::string> Judge(const ReportNode& findings, std::string_view rule) {
  const size_t equals = rule.find('=');
  const bool has_limit = equals != std::string_view::npos;
  const std::string_view name = WithoutOuterSpace(rule.substr(0, equals));
  const Judged* const judged = std::ranges::find(kJudged, name, &Judged::name);
  if (judged == std::end(kJudged)) {
    Strings names;
    for (const Judged& known : kJudged) names.emplace_back(known.name);
    return InvalidArgument("no finding is called ", Quote(name), "; there are ", QuoteList(names));
  }
  const std::string_view written = has_limit ? WithoutOuterSpace(rule.substr(equals + 1)) : "0";
  const bool percent = written.ends_with('%');
  double limit = ParseFloat64(written.substr(0, written.size() - percent)).value_or(-1);
  if (!std::isfinite(limit)) limit = -1;
  const bool is_ratio = judged->unit.empty();
  if (is_ratio && (percent || limit < 1)) {
    return InvalidArgument(Quote(rule), " needs a limit on the ratio of the largest class to the ",
                           "smallest, as in imbalance=10");
  }
  // A share written as 0.05 would otherwise pass for a count.
  if (limit < 0 || (percent ? limit > 100 : !is_ratio && limit != std::floor(limit))) {
    return InvalidArgument("the limit of ", Quote(rule),
                           " must be a whole number, or a share such as 5%");
  }
  const ReportNode& finding = findings[name];
  if (!finding) {
    return InvalidArgument(Quote(name), " was not computed: it needs ",
                           judged->needs.empty() ? "the option \"findings\"" : judged->needs);
  }
  const std::string over = has_limit ? Concat(", over the limit of ", Printable(written)) : "";
  if (is_ratio) {
    if (finding["ratio"].number() <= limit) return "";
    return Concat(name, ": the largest class has ", Figure(finding["ratio"]),
                  " times the rows of the smallest", over);
  }
  const double count = finding["count"].number();
  if (count == 0 || (percent ? 100 * count / finding["total"].number() : count) <= limit) return "";
  return Concat(name, ": ", Counted(finding["count"].count(), judged->unit), " (",
                Percent(finding["share"].number()), ")", over);
}

}  // namespace
}  // namespace render

absl::StatusOr<Strings> FailedFindings(std::string_view report, const Strings& fail_on) {
  TEXTMILL_ASSIGN_OR_RETURN(const render::ReportNode root, render::ParseReport(report));
  Strings failed;
  for (const std::string& rule : fail_on) {
    absl::StatusOr<std::string> message = render::Judge(root["findings"], rule);
    if (!message.ok()) return At("option \"fail_on\"", message.status());
    if (!message->empty()) failed.push_back(*std::move(message));
  }
  return failed;
}

}  // namespace textmill
