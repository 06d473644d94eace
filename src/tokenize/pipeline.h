// A tokenizer's steps, run one after the other. This alone defines what the tokens of a text are;
// the engine only spares it the chunks that it has seen.
#ifndef TEXTMILL_SRC_TOKENIZE_PIPELINE_H_
#define TEXTMILL_SRC_TOKENIZE_PIPELINE_H_

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "tokenize/cut_rules.h"
#include "tokenize/model.h"
#include "tokenize/normalizer.h"
#include "tokenize/pre_tokenizer.h"
#include "tokenize/vocabulary.h"

namespace textmill::tokenize {

inline constexpr size_t kMostPreTokenizers = 16;

struct Scratch {
  Buffer<Span> origins;
  NormalizerScratch normalizer;
  std::array<TextWriter, kMostPreTokenizers> writers;
  ModelScratch model;
};

// Where a text stands in its row.
enum class Position { kStartOfRow, kAfterAddedToken, kContinuation };

struct Pipeline {
  struct Normalized {
    Text text;
    // The text ended with white space, or with nothing, at some step. It may then act on what
    // follows, and no cut after it is safe.
    bool open_ended;
  };

  std::unique_ptr<const Vocabulary> vocabulary;
  Normalizers normalizers;
  PreTokenizers pre_tokenizers;
  ModelPtr model;

  std::optional<BertSteps> bert_normalizer;  // If that is the only normalizer.
  bool bert_pre_tokenizer = false;           // Likewise.
  CutRules cut_rules;                        // From FindCutRules(), once the steps are set.
  bool words_start_at_marks = false;  // For word ids, where no step splits the text into words.
  bool trim_offsets = false;          // Spans leave out the spaces at the ends of a token,
  bool keep_first_space = false;      // except for one at the start of the row.

  // `raw` is valid UTF-8. With `offsets`, the origins of the result count from its start.
  Normalized Normalize(std::string_view raw, Position position, bool offsets,
                       Scratch& scratch) const;

  // Sets scratch.model.tokens. Their spans and words are set only if `text` has origins.
  void Tokenize(const Text& text, Scratch& scratch) const;

  // Tokenize() in two steps, so that the words of many texts can be encoded together.
  void QueueWords(const Text& text, Scratch& scratch) const;
  void EncodeQueued(Scratch& scratch) const;

  // Trims the spans of the tokens of `raw`, if this tokenizer does.
  void Trim(std::span<Token> tokens, std::string_view raw, Position position) const;

  // `span` of `raw` without the spaces at the ends of `token`, if offsets are trimmed.
  Span Trimmed(Span span, std::string_view token, std::string_view raw, bool starts_row) const;

  CutRules FindCutRules() const;

 private:
  void SplitFrom(size_t step, const Text& text, size_t most_words, Scratch& scratch) const;
  void PlaceTokens(size_t first, ModelScratch& scratch) const;
  bool BearsSeamCuts() const;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_PIPELINE_H_
