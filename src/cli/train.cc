#include "cli/arrow_files.h"
#include "cli/columns.h"
#include "cli/line_filter.h"
#include "cli/long_job.h"
#include "cli/subcommand.h"
#include "core/status.h"
#include "textmill/sentencepiece.h"

namespace textmill::cli {
namespace {

using sentencepiece::TrainSummary;

std::string SummaryText(const TrainSummary& summary, std::string_view out) {
  std::vector<Strings> rows = {{Concat(summary.vocab_size), "pieces"},
                               {Concat(summary.rows), "rows trained on"},
                               {Concat(summary.bytes), "bytes of text"}};
  if (summary.rows_bad != 0) rows.push_back({Concat(summary.rows_bad), "bad rows skipped"});
  if (summary.rows_repaired != 0) rows.push_back({Concat(summary.rows_repaired), "rows repaired"});
  return Concat("Wrote ", Printable(out), '\n', Columns(rows, "  ", 1));
}

class TrainCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.inputs = {&paths_, true,
                    "Text files, or datasets with columns of text; - is standard input."};
    OptionSet set;
    set.Add("out", &out_, "The file to write. An earlier model there is replaced.");
    set.Add("json", &json_, "Print the summary as JSON.");
    flags.Add("Output", set);
    flags.Add("Input", OptionSet(static_cast<ReaderOptions*>(&options_)));
    flags.Add("Model", OptionSet(&options_));
  }

  absl::Status Run() override {
    TEXTMILL_ASSIGN_OR_RETURN(const Dataset dataset, OpenDataset(paths_));
    AssumeLines(dataset, options_);
    TrainSummary summary;
    TEXTMILL_RETURN_IF_ERROR(RunLongJob([&](const Monitor& monitor) -> absl::Status {
      TEXTMILL_ASSIGN_OR_RETURN(summary, sentencepiece::Train(dataset, out_, options_, monitor));
      return absl::OkStatus();
    }));
    return Print(json_ ? summary.ToJson() + '\n' : SummaryText(summary, out_));
  }

 private:
  Strings paths_;
  std::string out_ = "tokenizer.model";
  bool json_ = false;
  sentencepiece::TrainOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeTrain() { return std::make_unique<TrainCommand>(); }

}  // namespace textmill::cli
