#include "cli/arrow_files.h"
#include "cli/long_job.h"
#include "cli/subcommand.h"
#include "core/status.h"
#include "textmill/evaluate.h"

namespace textmill::cli {
namespace {

class ScoreCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.inputs = {&paths_, true, "The files of predictions; - is standard input."};
    OptionSet own;
    own.Add("gold", &gold_,
            "The files of true labels, row for row. By default they are beside the predictions.");
    own.Add("json", &json_, "Print the result as JSON.");
    flags.Add("Input and output", own);
    flags.Add("Rows", OptionSet(&options_));
  }

  absl::Status Run() override {
    TEXTMILL_ASSIGN_OR_RETURN(const Dataset predictions, OpenDataset(paths_));
    std::optional<Dataset> gold;
    if (!gold_.empty()) {
      TEXTMILL_ASSIGN_OR_RETURN(gold, OpenDataset(gold_));
    }
    absl::StatusOr<Evaluation> result;
    TEXTMILL_RETURN_IF_ERROR(RunLongJob([&](const Monitor& monitor) {
      result = ScoreDataset(predictions, gold, options_, monitor);
      return result.status();
    }));
    return Print(json_ ? result->ToJson() + '\n' : result->ToText());
  }

 private:
  Strings paths_;
  Strings gold_;
  bool json_ = false;
  ScoreOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeScore() { return std::make_unique<ScoreCommand>(); }

}  // namespace textmill::cli
