// The content that a tokenizer is built from.
#ifndef TEXTMILL_SRC_TOKENIZE_LOAD_MODEL_FILES_H_
#define TEXTMILL_SRC_TOKENIZE_LOAD_MODEL_FILES_H_

#include <array>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "textmill/tokenizer.h"

namespace textmill::tokenize {

inline constexpr size_t kLargestModelFile = size_t{256} << 20;

struct ModelFiles {
  enum class Format { kVocabulary, kJson, kSentencePiece };

  // What transformers saves beside a tokenizer. Later ones override earlier ones.
  static constexpr std::array<std::string_view, 3> kConfigNames = {
      "added_tokens.json", "special_tokens_map.json", "tokenizer_config.json"};

  static absl::StatusOr<ModelFiles> Read(const std::string& path, const TokenizerOptions& options);
  // One file's content, or what Serialize() gave, whose options `options` override.
  static absl::StatusOr<ModelFiles> FromBytes(std::string_view bytes,
                                              const TokenizerOptions& options);

  std::string Serialize() const;
  Format format() const;

  std::string name;  // For messages.
  std::string model;
  std::array<std::string, kConfigNames.size()> configs;  // Empty if absent.
  TokenizerOptions options;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_LOAD_MODEL_FILES_H_
