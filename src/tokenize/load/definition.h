// What each kind of file is read into.
#ifndef TEXTMILL_SRC_TOKENIZE_LOAD_DEFINITION_H_
#define TEXTMILL_SRC_TOKENIZE_LOAD_DEFINITION_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/tokenizer.h"
#include "tokenize/added_tokens.h"
#include "tokenize/decoder.h"
#include "tokenize/load/model_files.h"
#include "tokenize/pipeline.h"

namespace textmill::tokenize {

// What the files beside a tokenizer say.
struct Config {
  std::optional<bool> lowercase;
  std::optional<bool> strip_accents;
  std::optional<bool> space_out_ideographs;
  std::optional<bool> token_type_ids;
  std::string tokenizer_class;
  std::string beyond_bert;  // The name of a setting that makes a vocab.txt mean more than BERT's.
  Strings more_special_tokens;
  std::map<std::string, std::string> special_tokens;  // By role, such as "pad_token".
  std::map<int64_t, AddedToken> added_tokens;

  std::string TokenFor(const std::string& role, const char* otherwise) const {
    const auto found = special_tokens.find(role);
    return found == special_tokens.end() ? otherwise : found->second;
  }
};

struct Definition {
  Pipeline pipeline;
  // In order. One that the vocabulary lacks takes the next free id.
  std::vector<AddedToken> added_tokens;
  DecoderSteps decoder;
  TokenizerInfo info;  // The templates, and any special ids that the file names.
  Config config;
};

absl::StatusOr<Config> ReadConfig(const ModelFiles& files);

absl::StatusOr<Definition> ReadVocabularyFile(const ModelFiles& files);
absl::StatusOr<Definition> ReadJsonFile(const ModelFiles& files);

// Makes the model of a file that needs the sentencepiece library. Null where that is not linked.
struct SentencePieceFile;
using MakeLibraryModel = absl::StatusOr<ModelPtr> (*)(const SentencePieceFile&, int32_t unk_id);

absl::StatusOr<Definition> ReadSentencePieceFile(const ModelFiles& files, MakeLibraryModel library);
absl::StatusOr<Tokenizer> BuildTokenizer(absl::StatusOr<ModelFiles> files,
                                         MakeLibraryModel library = nullptr);

// [CLS] A [SEP] B [SEP], or with `doubled_separator`, RoBERTa's form.
void SetBertTemplates(int32_t cls, int32_t sep, bool doubled_separator, TokenizerInfo& info);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_LOAD_DEFINITION_H_
