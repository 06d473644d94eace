// What needs the sentencepiece library. Link textmill::sentencepiece for these functions, but not
// into a program that has a protobuf of its own: see docs/sentencepiece.md.
#ifndef TEXTMILL_SENTENCEPIECE_H_
#define TEXTMILL_SENTENCEPIECE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "textmill/dataset.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/reader.h"
#include "textmill/tokenizer.h"

namespace textmill::sentencepiece {

// As Tokenizer::Load() and Tokenizer::FromBytes(), for all that they read and also for word
// models, char models and models with treat_whitespace_as_suffix.
TEXTMILL_API absl::StatusOr<Tokenizer> Load(const std::string& path,
                                            const TokenizerOptions& options = {});
TEXTMILL_API absl::StatusOr<Tokenizer> FromBytes(std::string_view bytes,
                                                 const TokenizerOptions& options = {});

enum class ModelType { kUnigram, kBpe, kWord, kChar };
enum class Normalization { kNmtNfkc, kNfkc, kNmtNfkcCaseFold, kNfkcCaseFold, kIdentity };

struct TrainOptions : ReaderOptions {
  static constexpr int64_t kLargestVocabulary = 4'000'000;

  ModelType model_type = ModelType::kUnigram;
  int64_t vocab_size = 8000;
  bool hard_vocab_limit = true;
  int64_t unk_id = 0;
  int64_t bos_id = 1;
  int64_t eos_id = 2;
  int64_t pad_id = -1;
  Strings user_defined_symbols;
  Strings control_symbols;
  double character_coverage = 0.9995;
  bool byte_fallback = false;
  int64_t max_piece_length = 16;
  bool split_digits = false;
  bool split_by_whitespace = true;
  Normalization normalization = Normalization::kNmtNfkc;
  bool add_dummy_prefix = true;
  bool remove_extra_whitespaces = true;
  bool treat_whitespace_as_suffix = false;
  std::optional<int64_t> num_samples;
  int64_t seed = 1234;
  int64_t threads = 1;

  void Describe(OptionSet& set) {
    ReaderOptions::Describe(set);
    set.AddChoice("model_type", &model_type, {"unigram", "bpe", "word", "char"},
                  "The kind of model to train.");
    set.AddRange("vocab_size", &vocab_size, 1, kLargestVocabulary,
                 "The number of pieces, special ones included.");
    set.Add("hard_vocab_limit", &hard_vocab_limit,
            "Fail if the text gives fewer pieces than vocab_size. A char model may always have "
            "fewer.");
    set.AddRange("unk_id", &unk_id, 0, kLargestVocabulary, "The id of <unk>.");
    set.AddRange("bos_id", &bos_id, -1, kLargestVocabulary, "The id of <s>, or -1 for none.");
    set.AddRange("eos_id", &eos_id, -1, kLargestVocabulary, "The id of </s>, or -1 for none.");
    set.AddRange("pad_id", &pad_id, -1, kLargestVocabulary, "The id of <pad>, or -1 for none.");
    set.Add("user_defined_symbols", &user_defined_symbols,
            "Strings, such as [SEP], that are one piece wherever a text has them. They take the "
            "lowest free ids, after any control symbols.");
    set.Add("control_symbols", &control_symbols, "Pieces that get an id which no text encodes to.");
    set.Add("character_coverage", &character_coverage,
            "The share of the text's characters that get a piece, from 0.98 to 1. The rarest are "
            "unknown.");
    set.Add("byte_fallback", &byte_fallback,
            "Spell unknown characters as bytes, which take 256 pieces.");
    set.AddRange("max_piece_length", &max_piece_length, 1, 512, "The most characters in a piece.");
    set.Add("split_digits", &split_digits, "Make each digit a piece of its own.");
    set.Add("split_by_whitespace", &split_by_whitespace, "Let no piece span two words.");
    set.AddChoice("normalization", &normalization,
                  {"nmt_nfkc", "nfkc", "nmt_nfkc_cf", "nfkc_cf", "identity"},
                  "How the model normalizes text. nmt also tidies controls and spaces, and cf "
                  "folds case.");
    set.Add("add_dummy_prefix", &add_dummy_prefix,
            "Treat the first word of a text as if a space came before it.");
    set.Add("remove_extra_whitespaces", &remove_extra_whitespaces,
            "Trim each text, and make each run of spaces one.");
    set.Add("treat_whitespace_as_suffix", &treat_whitespace_as_suffix,
            "Put the mark for a space at the end of a piece instead of its start.");
    set.AddRange("num_samples", &num_samples, 1, INT64_MAX,
                 "Train on this many rows, drawn at random. By default all are held in memory.");
    set.AddRange("seed", &seed, 0, UINT32_MAX, "The seed of all that is random.");
    DescribeThreads(set, &threads);
  }
};

struct TrainSummary {
  int64_t vocab_size = 0;
  int64_t rows = 0;  // Those that were trained on.
  int64_t bytes = 0;
  int64_t rows_bad = 0;
  int64_t rows_repaired = 0;

  TEXTMILL_API std::string ToJson() const;
};

// Trains a model on the texts of `dataset` and writes it to `path`, whole or not at all. The work
// is done in a forked process, which `monitor` can stop.
// Errors: a Reader's; those of writing a file; InvalidArgument for a vocabulary size that the text
// does not allow; AlreadyExists if `path` holds anything but a SentencePiece model.
TEXTMILL_API absl::StatusOr<TrainSummary> Train(const Dataset& dataset, const std::string& path,
                                                const TrainOptions& options = {},
                                                const Monitor& monitor = {});

}  // namespace textmill::sentencepiece

#endif  // TEXTMILL_SENTENCEPIECE_H_
