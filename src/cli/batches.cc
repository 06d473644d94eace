#include "cli/arrow_files.h"
#include "cli/batch_text.h"
#include "cli/shared_flags.h"
#include "cli/subcommand.h"
#include "core/status.h"
#include "textmill/loader.h"

namespace textmill::cli {
namespace {

std::string Heading(int64_t number, const Batch& batch) {
  std::string heading =
      Concat(number == 0 ? "" : "\n", "Batch ", number, ": ", batch.rows(), " rows");
  for (const Counter& counter : batch.counters()) {
    if (counter.value != 0) heading += Concat(", ", counter.value, ' ', counter.name);
  }
  return heading + '\n';
}

class BatchesCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.inputs = {&paths_, true, "A prepared folder, or a dataset's files; - is standard input."};
    OptionSet set;
    set.AddRange("count", &count_, 0, INT64_MAX, "How many batches to show; 0 means all.");
    set.AddRange("epoch", &epoch_, 0, UINT32_MAX, "The epoch to show.");
    set.Add("resume", &resume_, "Go on from this state, a JSON object, instead of --epoch.");
    set.Add("state", &state_, "End with a line that holds the state to go on from.");
    set.Add("json", &json_, "Print each batch as one JSON object, with its counters.");
    flags.Add("Output", set);
    tokenizer_.Declare(flags);
    flags.Add("Rows and batches", OptionSet(&options_));
    cleaner_.Declare(flags);
  }

  absl::Status Run() override {
    TEXTMILL_ASSIGN_OR_RETURN(const std::unique_ptr<Epoch> epoch, Start());
    for (int64_t number = 0; count_ == 0 || number < count_; ++number) {
      TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Batch> batch, epoch->Next());
      if (!batch) break;
      TEXTMILL_RETURN_IF_ERROR(
          Print(json_ ? BatchJson(*batch) + '\n' : Heading(number, *batch) + BatchTables(*batch)));
    }
    return state_ ? Print(epoch->State() + '\n') : absl::OkStatus();
  }

 private:
  absl::StatusOr<std::unique_ptr<Epoch>> Start() const {
    TEXTMILL_ASSIGN_OR_RETURN(const Dataset dataset, OpenDataset(paths_));
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Cleaner> cleaner, cleaner_.Create());
    std::optional<Tokenizer> tokenizer;
    if (tokenizer_.given()) {
      TEXTMILL_ASSIGN_OR_RETURN(tokenizer, tokenizer_.Load());
    }
    TEXTMILL_ASSIGN_OR_RETURN(const Loader loader,
                              Loader::Create(dataset, tokenizer, cleaner, options_));
    return resume_ ? loader.Resume(*resume_) : loader.Start(epoch_);
  }

  Strings paths_;
  int64_t count_ = 1;
  int64_t epoch_ = 0;
  std::optional<std::string> resume_;
  bool state_ = false;
  bool json_ = false;
  TokenizerFlags tokenizer_;
  CleanerFlags cleaner_;
  LoaderOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeBatches() { return std::make_unique<BatchesCommand>(); }

}  // namespace textmill::cli
