// SentencePiece's table of normalization rules, and the two ways in which it is applied.
#ifndef TEXTMILL_SRC_TOKENIZE_CHARSMAP_H_
#define TEXTMILL_SRC_TOKENIZE_CHARSMAP_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tokenize/normalizer.h"

namespace textmill::tokenize {

// How many times as long a tokenizer's steps may make a text.
inline constexpr int kMostGrowth = 4096;

// In bytes.
size_t LongestReplacement(std::string_view table);

// As Hugging Face tokenizers applies the table: to grapheme clusters, shortest rule first.
absl::StatusOr<NormalizerPtr> PrecompiledNormalizer(std::string_view table);

// For a table that goes to the sentencepiece library, which trusts every index in it.
absl::Status CheckRuleTable(std::string_view table);

struct SentencePieceSteps {
  std::string_view table;  // May be empty.
  std::vector<std::string_view> user_symbols;
  bool add_dummy_prefix = true;
  bool remove_extra_spaces = true;
  bool escape_spaces = true;
};

// As sentencepiece applies it: longest rule first, with its handling of spaces.
absl::Status AddSentencePieceNormalizers(const SentencePieceSteps& steps, Normalizers& out);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_CHARSMAP_H_
