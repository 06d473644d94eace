#include <algorithm>
#include <utility>

#include "core/status.h"
#include "profile/render/figures.h"
#include "profile/render/view.h"

namespace textmill::render {
namespace {

// A finding that counts rows or tokens that should not be there.
struct Trouble {
  std::string_view name;
  std::string_view title;
  std::string_view unit;
  std::string_view what;  // Follows "3 of 24 rows".
  std::string_view absent;
};

constexpr Trouble kTroubles[] = {
    {"leakage", "Leakage", "row", "of the other split also in this dataset", "leakage"},
    {"label_conflicts", "Label conflicts", "row", "with a text that has more than one label",
     "label conflicts"},
    {"duplicates", "Duplicates", "row", "repeating an earlier text", "duplicates"},
    {"truncated_rows", "Truncation", "row", "cut", "truncation"},
    {"unknown_tokens", "Unknown tokens", "token", "not in the vocabulary", "unknown tokens"},
    {"misdecoded", "Mis-decoded text", "row", "with signs of a wrong encoding", "mis-decoded text"},
    {"html", "HTML", "row", "with tags or entities", "HTML"},
    {"empty", "Empty text", "row", "empty, or white space alone", "empty text"},
    {"missing_labels", "Missing labels", "row", "without a label", "missing labels"},
};

std::string NoteOn(const ReportNode& example, std::string_view finding) {
  const std::string label = Shown(example["label"].text, 40);
  if (const ReportNode& other = example["other_label"]) {
    return Concat(label, ", but ", Shown(other.text, 40), " in row ", example["same_as"].count());
  }
  if (example["same_as"]) return Concat("same as row ", example["same_as"].count());
  if (example["dataset_row"])
    return Concat("same as row ", example["dataset_row"].count(), " here");
  if (example["tokens"]) return Counted(example["tokens"].count(), "token");
  if (example["word"]) return "unknown: " + Shown(example["word"].text, 40);
  return finding == "imbalance" ? label : example["script"].text;
}

Card CardFor(const ReportNode& finding, std::string_view title) {
  Card card{.title = std::string(title), .tag = finding.key};
  for (const ReportNode& example : finding["examples"].items) {
    const ReportNode& pair = example["pair"];
    card.examples.push_back({example["row"].count(), example["place"].text,
                             Concat(example["text"].text, pair ? " ‖ " : "", pair.text),
                             NoteOn(example, finding.key)});
  }
  return card;
}

std::string CountOfTotal(const ReportNode& finding, std::string_view unit) {
  return Concat(Grouped(finding["count"].count()), " of ", Counted(finding["total"].count(), unit));
}

Card TroubleCard(const ReportNode& findings, const Trouble& trouble) {
  const ReportNode& finding = findings[trouble.name];
  Card card = CardFor(finding, trouble.title);
  card.tone = Tone::kTrouble;
  card.figure = Percent(finding["share"].number());
  card.summary = Concat(CountOfTotal(finding, trouble.unit), ' ', trouble.what);
  if (const ReportNode& exact = findings[Concat("exact_", trouble.name)]) {
    card.facts = {{"exactly", Grouped(exact["count"].count())},
                  {"ignoring case and spacing", Grouped(finding["count"].count())}};
  }
  for (const auto& [name, key] :
       {std::pair("texts", "texts"), {"rows here", "dataset_rows"}, {"rows", "rows"}}) {
    if (finding[key]) card.facts.emplace_back(name, Grouped(finding[key].count()));
  }
  if (const ReportNode& max_length = finding["max_length"]) {
    const ReportNode& tokens = findings["truncated_tokens"];
    card.summary += " at " + Counted(max_length.count(), "token");
    card.facts = {{"tokens lost", Grouped(tokens["count"].count())},
                  {"of all tokens", Percent(tokens["share"].number())}};
  }
  if (finding["counts"]) {
    card.charts = {RankingOf("Commonest causes", finding["counts"])};
    card.charts[0].is_top_only = true;
  }
  if (trouble.name == "leakage") card.examples_title = "Rows of the other split";
  return card;
}

Card LengthsCard(const ReportNode& lengths) {
  Card card = CardFor(lengths, "Token lengths");
  const ReportNode& percentiles = lengths["percentiles"];
  card.tag.clear();
  card.figure = Figure(percentiles["50.0"]);
  card.summary = Concat("tokens in the median row, of ", Grouped(lengths["tokens"].count()),
                        " in the dataset");
  card.facts = {{"min", Figure(lengths["min"])},      {"mean", Figure(lengths["mean"])},
                {"90%", Figure(percentiles["90.0"])}, {"95%", Figure(percentiles["95.0"])},
                {"99%", Figure(percentiles["99.0"])}, {"max", Figure(lengths["max"])}};
  card.charts = {HistogramOf("Tokens a row", lengths["histogram"])};
  // The last bin reaches to the longest row, so the axis ends where that bin begins.
  if (const std::vector<ReportNode>& edges = lengths["histogram"]["edges"].items;
      edges.size() > 2) {
    card.charts[0].high = Figure(edges[edges.size() - 2]) + "+";
  }
  card.examples_title = "Longest rows";
  return card;
}

Card PaddingCard(const ReportNode& padding) {
  Card card = CardFor(padding, "Padding");
  card.figure = Percent(padding["share"].number());
  card.summary = Concat("of a batch is padding, at ", Counted(padding["batch_size"].count(), "row"),
                        " in the order of the data");
  card.facts = {{"if sorted by length", Percent(padding["share_if_sorted"].number())}};
  if (const ReportNode& fixed = padding["share_at_max_length"]) {
    card.facts.emplace_back("if padded to the maximum", Percent(fixed.number()));
  }
  card.examples_title = "Rows that widen their batch";
  return card;
}

Card BalanceCard(const ReportNode& imbalance) {
  Card card = CardFor(imbalance, "Label balance");
  card.figure = Concat(Rounded(imbalance["ratio"].number(), 3), "×");
  card.summary = Concat("between the largest and the smallest of ",
                        Counted(imbalance["classes"].count(), "class"));
  card.charts = {RankingOf("Rows by class", imbalance["counts"])};
  card.charts[0].is_top_only = std::ssize(card.charts[0].bars) < imbalance["classes"].count();
  card.examples_title = "Rows of the rarest classes";
  return card;
}

Card ScriptsCard(const ReportNode& scripts) {
  Card card = CardFor(scripts, "Scripts");
  card.charts = {RankingOf("Rows by main script", scripts["counts"])};
  card.figure = Percent(scripts["share"].number());
  card.summary = Concat(CountOfTotal(scripts, "row"), " in a script other than ",
                        card.charts[0].bars[0].label);
  return card;
}

std::string ScopeOf(const ReportNode& findings) {
  std::string scope = "Text: " + ListOf(findings["text"]);
  if (!findings["pair"].items.empty()) scope += " · Pair: " + ListOf(findings["pair"]);
  if (findings["label"]) scope += " · Label: " + Shown(findings["label"].text, 80);
  const ReportNode& against = findings["against"];
  if (!against["filenames"].items.empty()) scope += " · Against: " + ListOf(against["filenames"]);
  if (const int64_t bad = findings["bad_rows"].count() + against["bad_rows"].count(); bad != 0) {
    scope += Concat(" · ", Counted(bad, "bad row"), " left out");
  }
  return scope;
}

// A message of fail_on starts with its finding's name, and some findings share a card.
bool IsAbout(std::string_view message, std::string_view tag) {
  std::string_view name = message.substr(0, message.find(':'));
  if (name.starts_with("exact_")) name.remove_prefix(std::string_view("exact_").size());
  return (name == "truncated_tokens" ? "truncated_rows" : name) == tag;
}

}  // namespace

void AddFindingCards(const ReportNode& findings, View& view) {
  view.scope = ScopeOf(findings);
  std::vector<Card>& cards = view.findings;
  for (const Trouble& trouble : kTroubles) {
    if (findings[trouble.name]["count"].count() != 0) {
      cards.push_back(TroubleCard(findings, trouble));
    } else if (findings[trouble.name]) {
      view.not_found.emplace_back(trouble.absent);
    }
  }
  if (const ReportNode& scripts = findings["other_scripts"]; scripts["counts"].items.size() > 1) {
    cards.push_back(ScriptsCard(scripts));
  } else if (!scripts["counts"].items.empty()) {
    view.not_found.push_back("rows in a script other than " + scripts["counts"].items[0].key);
  }
  if (findings["token_lengths"]["histogram"]) {
    cards.push_back(LengthsCard(findings["token_lengths"]));
    cards.push_back(PaddingCard(findings["padding"]));
  }
  if (findings["imbalance"]["classes"].count() != 0) {
    cards.push_back(BalanceCard(findings["imbalance"]));
  }
  for (const ReportNode& message : findings["failed"].items) {
    view.failed.push_back(message.text);
    for (Card& card : cards) {
      if (IsAbout(message.text, card.tag)) card.tone = Tone::kFailed;
    }
  }
  std::ranges::stable_sort(cards, {}, &Card::tone);
}

}  // namespace textmill::render
