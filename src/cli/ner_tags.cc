// The "ner" subcommands that work on tags alone.
#include "cli/batch_text.h"
#include "cli/columns.h"
#include "cli/ner_flags.h"
#include "cli/subcommand.h"
#include "core/short_format.h"
#include "textmill/charlm_tags.h"

namespace textmill::cli {
namespace {

void DeclareJsonFlag(Flags& flags, bool* json) {
  OptionSet set;
  set.Add("json", json, "Print the result as JSON.");
  flags.Add("Output", set);
}

class NerValidateCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    DeclareJsonFlag(flags, &json_);
    flags.Add("Tags", OptionSet(&options_));
    corpus_.Declare(flags);
  }

  absl::Status Run() override {
    TEXTMILL_ASSIGN_OR_RETURN(const charlm::Corpus corpus, corpus_.Load());
    TEXTMILL_ASSIGN_OR_RETURN(const charlm::Validation result, charlm::Validate(corpus, options_));
    ReportCounters(corpus.counters());
    TEXTMILL_RETURN_IF_ERROR(Print(json_ ? result.ToJson() + '\n' : Summary(corpus, result)));
    if (result.problem_count == 0) return absl::OkStatus();
    return InvalidArgument("problems found: ", result.problem_count);
  }

 private:
  static std::string Summary(const charlm::Corpus& corpus, const charlm::Validation& result) {
    std::string text;
    for (const charlm::Validation::Problem& problem : result.problems) {
      const std::string layer = corpus.layers() > 1 ? Concat("layer ", problem.layer, ": ") : "";
      text += Concat(problem.place, ": ", layer, problem.cause, '\n');
    }
    text += Concat("documents: ", corpus.document_starts().size(),
                   ", sentences: ", corpus.sentences(), ", tokens: ", corpus.tokens(), '\n');
    for (size_t layer = 0; layer < result.layers.size(); ++layer) {
      std::vector<Strings> rows;
      for (const auto& [type, count] : result.layers[layer].entities) {
        rows.push_back({std::to_string(count), Printable(type)});
      }
      text +=
          Concat("layer ", layer, ": ", result.layers[layer].scheme, '\n', Columns(rows, "  ", 1));
    }
    return text;
  }

  bool json_ = false;
  charlm::ValidateTagOptions options_;
  CorpusFlags corpus_;
};

// Converts the files as one corpus, or merges them as several.
class NerRewriteCommand : public Subcommand {
 public:
  explicit NerRewriteCommand(bool merges) : merges_(merges) {}

  void Declare(Flags& flags) override {
    flags.Add("Tags", OptionSet(&options_));
    flags.Add("Output", OptionSet(&write_), {{"format", "to"}});
    if (merges_) {
      corpus_.Declare(flags, "The same sentences from each tagger, the most trusted first.");
    } else {
      corpus_.Declare(flags);
    }
  }

  absl::Status Run() override {
    std::vector<charlm::Corpus> corpora;
    for (size_t at = 0; at < (merges_ ? corpus_.paths.size() : 1); ++at) {
      TEXTMILL_ASSIGN_OR_RETURN(charlm::Corpus corpus,
                                merges_ ? corpus_.LoadOne(at) : corpus_.Load());
      corpora.push_back(std::move(corpus));
    }
    TEXTMILL_ASSIGN_OR_RETURN(const charlm::Corpus result, charlm::Merge(corpora, options_));
    TEXTMILL_ASSIGN_OR_RETURN(const std::string text, result.Write(write_));
    ReportCounters(result.counters());
    return Print(text);
  }

 private:
  bool merges_;
  charlm::TagOptions options_;
  charlm::WriteOptions write_;
  CorpusFlags corpus_;
};

class NerSpansCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("Entities", OptionSet(&options_));
    corpus_.Declare(flags);
  }

  absl::Status Run() override {
    TEXTMILL_ASSIGN_OR_RETURN(const charlm::Corpus corpus, corpus_.Load());
    TEXTMILL_ASSIGN_OR_RETURN(const Batch spans, charlm::Spans(corpus, options_));
    std::string lines;
    AppendJsonLines(spans, 0, spans.rows(), lines);
    ReportCounters(corpus.counters());
    return Print(lines);
  }

 private:
  charlm::EntityOptions options_;
  CorpusFlags corpus_;
};

class NerScoreCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    DeclareJsonFlag(flags, &json_);
    flags.Add("Scoring", OptionSet(&options_));
    corpus_.Declare(flags,
                    "The gold file and the predicted one; or one file, whose two --tag-columns are "
                    "the gold and the predicted tags.");
  }

  absl::Status Run() override {
    const size_t files = corpus_.paths.size();
    if (files > 2) return InvalidArgument("name a gold file and a predicted one, not ", files);
    TEXTMILL_ASSIGN_OR_RETURN(const charlm::Corpus gold, corpus_.LoadOne(0));
    if (files == 1 && !options_.predicted_layer) {
      if (corpus_.options.tag_columns.size() != 2 || gold.layers() != 2) {
        return InvalidArgument("name the predicted file too, or give --tag-columns GOLD,PREDICTED");
      }
      options_.predicted_layer = 1 - options_.entities.layer;
    }
    TEXTMILL_ASSIGN_OR_RETURN(const charlm::Corpus predicted,
                              files == 1 ? gold : corpus_.LoadOne(1));
    TEXTMILL_ASSIGN_OR_RETURN(const charlm::Scores scores,
                              charlm::Score(gold, predicted, options_));
    return Print(json_ ? scores.ToJson() + '\n' : Table(scores));
  }

 private:
  static std::string Table(const charlm::Scores& scores) {
    std::vector<Strings> rows = {{"precision", "recall", "F1", "gold", "predicted", "type"}};
    const auto add = [&](const charlm::Tally& tally, std::string name) {
      rows.push_back({ShortFormat("%.4f", tally.precision()), ShortFormat("%.4f", tally.recall()),
                      ShortFormat("%.4f", tally.f1()), std::to_string(tally.gold),
                      std::to_string(tally.predicted), std::move(name)});
    };
    for (const auto& [type, tally] : scores.entities.types) add(tally, Printable(type));
    add(scores.entities.all, "(all entities)");
    add(scores.tokens.all, "(all tokens)");
    std::string text = Columns(rows, "  ", 5);
    if (scores.unlabelled_tokens == 0) return text;
    return Concat(text, "tokens with no gold tag: ", scores.unlabelled_tokens, '\n');
  }

  bool json_ = false;
  charlm::ScoreOptions options_;
  CorpusFlags corpus_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeNerValidate() { return std::make_unique<NerValidateCommand>(); }
std::unique_ptr<Subcommand> MakeNerConvert() { return std::make_unique<NerRewriteCommand>(false); }
std::unique_ptr<Subcommand> MakeNerMerge() { return std::make_unique<NerRewriteCommand>(true); }
std::unique_ptr<Subcommand> MakeNerSpans() { return std::make_unique<NerSpansCommand>(); }
std::unique_ptr<Subcommand> MakeNerScore() { return std::make_unique<NerScoreCommand>(); }

}  // namespace textmill::cli
