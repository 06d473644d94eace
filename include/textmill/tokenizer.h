#ifndef TEXTMILL_TOKENIZER_H_
#define TEXTMILL_TOKENIZER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "textmill/export.h"
#include "textmill/options.h"

namespace textmill {

// An option that is left unset follows the tokenizer's files.
struct TokenizerOptions {
  std::optional<bool> lowercase;
  std::optional<bool> strip_accents;
  Strings added_tokens;

  void Describe(OptionSet& set) {
    set.Add("lowercase", &lowercase,
            "Whether the model is uncased. By default its files say; a bare vocab.txt is uncased "
            "unless it has ordinary pieces with capitals.");
    set.Add("strip_accents", &strip_accents,
            "Whether accents are dropped. By default the files say, else as lowercase.");
    set.Add("added_tokens", &added_tokens,
            "Strings that are never split. New ones get the ids after the vocabulary's.");
  }
};

struct DecodeOptions {
  bool skip_special_tokens = true;

  void Describe(OptionSet& set) {
    set.Add("skip_special_tokens", &skip_special_tokens, "Leave out tokens such as [CLS].");
  }
};

// What a model expects around and beside the tokens of a text.
struct TokenizerInfo {
  size_t vocab_size = 0;  // The highest id plus one, added tokens included.
  std::optional<int32_t> pad_id;
  std::optional<int32_t> unk_id;
  size_t prefix_tokens = 0;  // Special tokens before the text, such as [CLS].
  size_t suffix_tokens = 0;  // And after it.
  bool token_type_ids = false;
};

// A model's vocabulary and rules. Immutable and cheap to copy; threads may share one.
// To encode with it, build an Encoder.
class TEXTMILL_API Tokenizer {
 public:
  // `path` is a vocab.txt, a tokenizer.json or a model's folder. A component of the file that
  // textmill does not implement is refused by name, with Unimplemented.
  static absl::StatusOr<Tokenizer> Load(const std::string& path,
                                        const TokenizerOptions& options = {});

  // `bytes` is the content of a vocab.txt or a tokenizer.json, or what Serialize() returned.
  static absl::StatusOr<Tokenizer> FromBytes(std::string_view bytes,
                                             const TokenizerOptions& options = {});

  // All that FromBytes() needs to build an equal tokenizer, on a machine without the files.
  std::string Serialize() const;

  // 32 hex digits. Tokenizers with equal fingerprints give equal ids.
  std::string Fingerprint() const;

  const TokenizerInfo& info() const;
  std::optional<int32_t> TokenToId(std::string_view token) const;
  // The view lives as long as the tokenizer.
  std::optional<std::string_view> IdToToken(int64_t id) const;

  // InvalidArgument, naming its position, for an id that is not in the vocabulary.
  absl::StatusOr<std::string> Decode(std::span<const int32_t> ids,
                                     const DecodeOptions& options = {}) const;

  struct Impl;

 private:
  friend class Encoder;
  explicit Tokenizer(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

}  // namespace textmill

#endif  // TEXTMILL_TOKENIZER_H_
