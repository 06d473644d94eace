#include "cli/arrow_files.h"
#include "cli/batch_printer.h"
#include "cli/shared_flags.h"
#include "cli/subcommand.h"
#include "core/status.h"
#include "textmill/loader.h"

namespace textmill::cli {
namespace {

class BatchesCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.inputs = {&paths_, true, "A prepared folder, or a dataset's files; - is standard input."};
    printer_.Declare(flags);
    tokenizer_.Declare(flags);
    flags.Add("Rows and batches", OptionSet(&options_));
    cleaner_.Declare(flags);
  }

  absl::Status Run() override {
    TEXTMILL_ASSIGN_OR_RETURN(const Dataset dataset, OpenDataset(paths_));
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Cleaner> cleaner, cleaner_.Create());
    std::optional<Tokenizer> tokenizer;
    if (tokenizer_.given()) {
      TEXTMILL_ASSIGN_OR_RETURN(tokenizer, tokenizer_.Load());
    }
    TEXTMILL_ASSIGN_OR_RETURN(const Loader loader,
                              Loader::Create(dataset, tokenizer, cleaner, options_));
    return printer_.PrintBatches(loader);
  }

 private:
  Strings paths_;
  BatchPrinter printer_;
  TokenizerFlags tokenizer_;
  CleanerFlags cleaner_;
  LoaderOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeBatches() { return std::make_unique<BatchesCommand>(); }

}  // namespace textmill::cli
