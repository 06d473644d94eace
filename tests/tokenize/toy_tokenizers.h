// Small tokenizers of every kind, and random text that meets their corners.
#ifndef TEXTMILL_TESTS_TOKENIZE_TOY_TOKENIZERS_H_
#define TEXTMILL_TESTS_TOKENIZE_TOY_TOKENIZERS_H_

#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "textmill/encoder.h"

namespace textmill {

using Ids = std::vector<int32_t>;

// [PAD] 0, [UNK] 1, [CLS] 2, [SEP] 3, [MASK] 4, then a to z from 5, then more.
std::string ToyVocabulary();

// The members of a tokenizer.json, each as JSON.
struct ToyJson {
  std::string model;
  std::string normalizer = "null";
  std::string pre_tokenizer = "null";
  std::string post_processor = "null";
  std::string decoder = "null";
  std::string added_tokens = "[]";

  std::string Text() const;
};

std::string ToyWordPieceModel();
std::string ToyUnigramModel();
// Over characters, with U+2581 for a space and byte fallback.
std::string ToyBpeModel();
std::string ToyByteLevelModel();

// A .model file: <unk> 0, <s> 1, </s> 2. `type` is 1 for Unigram and 2 for BPE.
std::string ToySentencePieceFile(int type, bool byte_fallback, bool remove_extra_spaces);

struct ToyModel {
  std::string name;
  std::string file;
};

// One of each family of models.
std::vector<ToyModel> ToyModels();

// The tokenizer of `file` with no cuts, so that each row goes through the pipeline whole.
Tokenizer Uncut(const std::string& file);

std::string RandomText(std::mt19937& random, size_t most_fragments);

Batch EncodeRows(const Tokenizer& tokenizer, const EncodeOptions& options,
                 const std::vector<std::string>& rows);

// The rows of an int64 field.
std::vector<std::vector<int64_t>> RowsOf(const Batch& batch, std::string_view field);

}  // namespace textmill

#endif  // TEXTMILL_TESTS_TOKENIZE_TOY_TOKENIZERS_H_
