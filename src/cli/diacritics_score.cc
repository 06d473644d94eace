#include "textmill/diacritics_score.h"

#include <algorithm>

#include "cli/columns.h"
#include "cli/line_queue.h"
#include "cli/subcommand.h"
#include "core/short_format.h"
#include "core/status.h"
#include "dataset/paths.h"

namespace textmill::cli {
namespace {

std::string ErrorRateTable(const diacritics::Scores& scores) {
  std::vector<Strings> rows = {
      {"%", "all letters", "no case endings", "marked letters", "marked, no case endings"}};
  for (const auto& [name, rates] :
       {std::pair("DER", scores.der), std::pair("WER", scores.wer), std::pair("SER", scores.ser)}) {
    Strings& row = rows.emplace_back(1, name);
    for (const diacritics::ErrorRate& rate : rates)
      row.push_back(ShortFormat("%.2f", rate.percent()));
  }
  return Columns(rows, "  ", kNoColumn);
}

std::string MarkConfusionTable(const diacritics::Scores& scores) {
  std::vector<Strings> rows = {{"gold \\ predicted"}};
  for (size_t gold = 0; gold < diacritics::kClasses; ++gold) {
    rows[0].push_back(std::to_string(gold));
    Strings& row = rows.emplace_back(1, Concat(diacritics::kClassNames[gold], ' ', gold));
    for (const int64_t count : scores.confusion[gold]) row.push_back(std::to_string(count));
  }
  rows[0].emplace_back(diacritics::kClassNames.back());
  return Columns(rows, "  ", kNoColumn);
}

class ScoreDiacritics : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.inputs = {&paths_, /*required=*/true,
                    "The gold text and then the predicted one, line for line. One may be -, for "
                    "standard input."};
    OptionSet set(&options_);
    set.Add("confusion", &confusion_, "Show the confusion table too.");
    set.Add("json", &json_, "Print everything as one JSON object.");
    flags.Add("Scoring", set);
    OptionSet input(&input_);
    input.Remove({"bad_rows"});
    flags.Add("Input", input);
  }

  absl::Status Run() override {
    if (paths_.size() != 2 || std::ranges::count(paths_, kStandardInputPath) == 2) {
      return InvalidArgument("give two files: the gold text and then the predicted one");
    }
    TEXTMILL_ASSIGN_OR_RETURN(LineQueue gold, LineQueue::Open(paths_[0], input_));
    TEXTMILL_ASSIGN_OR_RETURN(LineQueue predicted, LineQueue::Open(paths_[1], input_));
    TEXTMILL_ASSIGN_OR_RETURN(const diacritics::Scores scores, ScoreFiles(gold, predicted));
    if (scores.der[0].total == 0) {
      return InvalidArgument("the gold text has no Arabic letter to score");
    }
    if (json_) return Print(scores.ToJson() + '\n');
    if (scores.malformed_gold != 0) {
      Report(Concat("gold letters with clashing marks: ", scores.malformed_gold));
    }
    return Print(ErrorRateTable(scores) + (confusion_ ? '\n' + MarkConfusionTable(scores) : ""));
  }

 private:
  absl::StatusOr<diacritics::Scores> ScoreFiles(LineQueue& gold, LineQueue& predicted) const {
    for (diacritics::Scores scores;;) {
      TEXTMILL_ASSIGN_OR_RETURN(const TextColumn truth, gold.Peek());
      TEXTMILL_ASSIGN_OR_RETURN(const TextColumn guess, predicted.Peek());
      const size_t count = std::min(truth.size(), guess.size());
      if (count == 0) {
        LineQueue& longer = truth.empty() ? predicted : gold;
        const LineQueue& ended = truth.empty() ? gold : predicted;
        TEXTMILL_ASSIGN_OR_RETURN(const std::string_view more, longer.NextNotBlank());
        if (more.empty()) return scores;
        return InvalidArgument(ended.name(), " ends after line ", ended.taken(), ", but ",
                               longer.name(), " goes on");
      }
      TEXTMILL_RETURN_IF_ERROR(scores.Add(truth.Slice(0, count), guess.Slice(0, count), options_));
      gold.Take(count);
      predicted.Take(count);
    }
  }

  Strings paths_;
  diacritics::ScoreOptions options_;
  bool confusion_ = false;
  bool json_ = false;
  ReaderOptions input_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeDiacriticsScore() { return std::make_unique<ScoreDiacritics>(); }

}  // namespace textmill::cli
