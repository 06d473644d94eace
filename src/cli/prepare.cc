#include "textmill/prepare.h"

#include "cli/arrow_files.h"
#include "cli/columns.h"
#include "cli/long_job.h"
#include "cli/shared_flags.h"
#include "cli/subcommand.h"
#include "core/replace_file.h"
#include "core/short_format.h"
#include "core/status.h"

namespace textmill::cli {
namespace {

constexpr size_t kMostClassesShown = 50;

std::string Totals(const PrepareSummary& summary) {
  std::vector<Strings> rows = {
      {Concat(summary.rows), "rows"},
      {Concat(summary.tokens), "tokens"},
      {Concat(summary.unknown_tokens),
       ShortFormat("unknown tokens (%.2f%%)", 100 * summary.unknown_share())},
      {Concat(summary.rows_cut), "rows cut"}};
  const auto add_if_any = [&](int64_t count, const char* what) {
    if (count != 0) rows.push_back({Concat(count), what});
  };
  add_if_any(summary.rows_skipped, "bad rows skipped");
  add_if_any(summary.rows_flagged, "bad rows flagged");
  add_if_any(summary.rows_repaired, "rows repaired");
  add_if_any(summary.rows_emptied, "rows emptied by cleaning");
  return Columns(rows, "  ", 1);
}

// A column for each split and a row for each class.
std::string RowsByClass(const PrepareSummary& summary) {
  const size_t shown = std::min(summary.classes.size(), kMostClassesShown);
  std::vector<Strings> rows(shown + 2);
  for (const SplitSummary& split : summary.splits) {
    rows.front().push_back(split.name);
    for (size_t id = 0; id < shown; ++id) rows[id + 1].push_back(Concat(split.rows_by_class[id]));
    rows.back().push_back(Concat(split.rows));
  }
  if (shown != 0) rows.front().emplace_back("class");
  for (size_t id = 0; id < shown; ++id) {
    rows[id + 1].push_back(Concat(id, " = ", Quote(summary.classes[id])));
  }
  const size_t hidden = summary.classes.size() - shown;
  rows.back().push_back(hidden == 0 ? "in all" : Concat("in all, with ", hidden, " more classes"));
  return Columns(rows, "  ", summary.splits.size());
}

std::string SummaryText(const PrepareSummary& summary, std::string_view out) {
  std::string text = Concat("Wrote ", Printable(out), '\n', Totals(summary));
  if (!summary.classes.empty() || summary.splits.size() > 1) text += '\n' + RowsByClass(summary);
  if (!summary.small_classes.empty()) {
    text += Concat("\nThese classes gave fewer test rows, so as to keep one in train: ",
                   QuoteList(summary.small_classes), '\n');
  }
  if (!summary.first_bad_rows.empty()) text += "\nThe first bad rows:\n";
  for (const std::string& message : summary.first_bad_rows) text += Concat("  ", message, '\n');
  return text;
}

class PrepareCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.inputs = {&paths_, true, "The dataset's files or glob patterns; - is standard input."};
    OptionSet set;
    set.Add("out", &out_, "The folder to write. An earlier result there is replaced.");
    set.Add("parquet", &parquet_,
            "A second folder to write, with the same rows as Parquet for Hugging Face datasets.");
    set.Add("json", &json_, "Print the summary as JSON.");
    flags.Add("Output", set);
    tokenizer_.Declare(flags);
    flags.Require("tokenizer");
    flags.Add("Rows", OptionSet(&options_));
    cleaner_.Declare(flags);
  }

  absl::Status Run() override {
    TEXTMILL_ASSIGN_OR_RETURN(const Dataset dataset, OpenDataset(paths_));
    if (parquet_) TEXTMILL_RETURN_IF_ERROR(CheckIsNoInput(*parquet_, dataset.paths()));
    TEXTMILL_ASSIGN_OR_RETURN(const Tokenizer tokenizer, tokenizer_.Load());
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Cleaner> cleaner, cleaner_.Create());
    PrepareSummary summary;
    TEXTMILL_RETURN_IF_ERROR(RunLongJob([&](const Monitor& monitor) {
      const auto prepare = [&]() -> absl::Status {
        TEXTMILL_ASSIGN_OR_RETURN(summary,
                                  Prepare(dataset, tokenizer, cleaner, out_, options_, monitor));
        return absl::OkStatus();
      };
      return parquet_ ? PrepareParquet(prepare, out_, *parquet_, monitor) : prepare();
    }));
    return Print(json_ ? summary.ToJson() + '\n' : SummaryText(summary, out_));
  }

 private:
  Strings paths_;
  std::string out_ = "prepared";
  std::optional<std::string> parquet_;
  bool json_ = false;
  TokenizerFlags tokenizer_;
  CleanerFlags cleaner_;
  PrepareOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> MakePrepare() { return std::make_unique<PrepareCommand>(); }

}  // namespace textmill::cli
