// The "ner" subcommands that need a batcher.
#include "cli/batch_printer.h"
#include "cli/ner_flags.h"
#include "cli/shared_flags.h"
#include "cli/subcommand.h"
#include "core/replace_file.h"
#include "textmill/charlm_batcher.h"

namespace textmill::cli {
namespace {

class BatcherFlags {
 public:
  void Declare(Flags& flags, bool serves) {
    OptionSet files;
    files.Add("vocab", &vocabulary_,
              "A saved vocabulary, a .pt file of Stanza's or text vectors, in place of a new one.");
    files.Add("charlm", &charlm_, "A file to take a new vocabulary's characters from.");
    files.Add("pretrain", &pretrain_, "A .pt file or text vectors to take its words from.");
    vocabulary_options_.Describe(files);
    flags.Add("Vocabulary", files);
    OptionSet set(&options_);
    if (!serves) {
      set.Remove({"shuffle", "seed", "sample_fraction", "generator", "chain_shuffles",
                  "shuffle_window", "batch_size", "max_batch_tokens", "token_limit",
                  "group_by_length", "drop_last", "rank", "world_size", "prefetch", "characters",
                  "subwords"});
    }
    flags.Add(serves ? "Tags and batches" : "Tags and tables", set);
    tokenizer_.Declare(flags);
    corpus_.Declare(flags);
    flags.inputs.required = serves;
  }

  absl::StatusOr<charlm::Batcher> Create() const {
    TEXTMILL_ASSIGN_OR_RETURN(const charlm::Corpus corpus, corpus_.Load());
    charlm::BatcherInputs inputs;
    TEXTMILL_ASSIGN_OR_RETURN(inputs.vocabulary, LoadIfAny(vocabulary_, {}));
    TEXTMILL_ASSIGN_OR_RETURN(inputs.charlm, LoadIfAny(charlm_, {}));
    TEXTMILL_ASSIGN_OR_RETURN(inputs.pretrain, LoadIfAny(pretrain_, vocabulary_options_));
    if (tokenizer_.given()) {
      TEXTMILL_ASSIGN_OR_RETURN(inputs.tokenizer, tokenizer_.Load());
    }
    TEXTMILL_ASSIGN_OR_RETURN(charlm::Batcher batcher,
                              charlm::Batcher::Create(corpus, options_, inputs));
    for (const std::string& warning : batcher.warnings()) Report(warning);
    return batcher;
  }

  absl::StatusOr<charlm::Vocabulary> ChooseVocabulary() const {
    if (corpus_.paths.empty() == !vocabulary_) {
      return InvalidArgument("name either a corpus to build a vocabulary from, or --vocab");
    }
    if (vocabulary_ && (charlm_ || pretrain_)) {
      return InvalidArgument("--charlm and --pretrain are for building from a corpus, not --vocab");
    }
    if (vocabulary_) return charlm::Vocabulary::Load(*vocabulary_, vocabulary_options_);
    TEXTMILL_ASSIGN_OR_RETURN(const charlm::Batcher batcher, Create());
    return batcher.vocabulary();
  }

  absl::Status CheckNoneIs(const std::string& output) const {
    for (const std::optional<std::string>& path : {vocabulary_, charlm_, pretrain_}) {
      if (path) TEXTMILL_RETURN_IF_ERROR(CheckIsNoInput(output, {&*path, 1}));
    }
    if (corpus_.paths.empty()) return absl::OkStatus();
    TEXTMILL_ASSIGN_OR_RETURN(const Dataset corpus, Dataset::FromPaths(corpus_.paths));
    return CheckIsNoInput(output, corpus.paths());
  }

 private:
  static absl::StatusOr<std::optional<charlm::Vocabulary>> LoadIfAny(
      const std::optional<std::string>& path, const charlm::VocabularyOptions& options) {
    if (!path) return std::nullopt;
    return charlm::Vocabulary::Load(*path, options);
  }

  std::optional<std::string> vocabulary_;
  std::optional<std::string> charlm_;
  std::optional<std::string> pretrain_;
  charlm::VocabularyOptions vocabulary_options_;
  charlm::BatcherOptions options_;
  TokenizerFlags tokenizer_;
  CorpusFlags corpus_;
};

class NerVocabCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    OptionSet set;
    set.Add("out", &out_, "The file to save it in. By default it is printed.");
    flags.Add("Output", set);
    batcher_.Declare(flags, /*serves=*/false);
  }

  absl::Status Run() override {
    if (out_) TEXTMILL_RETURN_IF_ERROR(batcher_.CheckNoneIs(*out_));
    TEXTMILL_ASSIGN_OR_RETURN(const charlm::Vocabulary vocabulary, batcher_.ChooseVocabulary());
    return out_ ? vocabulary.Save(*out_) : Print(vocabulary.ToJson() + '\n');
  }

 private:
  std::optional<std::string> out_;
  BatcherFlags batcher_;
};

class NerBatchesCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    printer_.Declare(flags);
    batcher_.Declare(flags, /*serves=*/true);
  }

  absl::Status Run() override {
    TEXTMILL_ASSIGN_OR_RETURN(const charlm::Batcher batcher, batcher_.Create());
    return printer_.PrintBatches(batcher.loader());
  }

 private:
  BatchPrinter printer_;
  BatcherFlags batcher_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeNerVocab() { return std::make_unique<NerVocabCommand>(); }
std::unique_ptr<Subcommand> MakeNerBatches() { return std::make_unique<NerBatchesCommand>(); }

}  // namespace textmill::cli
