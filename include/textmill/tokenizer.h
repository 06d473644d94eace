#ifndef TEXTMILL_TOKENIZER_H_
#define TEXTMILL_TOKENIZER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/export.h"
#include "textmill/options.h"

namespace textmill {

// An option that is left unset follows the tokenizer's files.
struct TokenizerOptions {
  std::optional<bool> lowercase;
  std::optional<bool> strip_accents;
  Strings added_tokens;
  std::optional<bool> add_bos;
  std::optional<bool> add_eos;

  void Describe(OptionSet& set) {
    set.Add("lowercase", &lowercase,
            "Whether the model is uncased. By default its files say; a bare vocab.txt is uncased "
            "unless it has all of A to Z, or capitals in over 1% of its pieces.");
    set.Add("strip_accents", &strip_accents,
            "Whether accents are dropped. By default the files say, else as lowercase.");
    set.Add("added_tokens", &added_tokens,
            "Strings that are never split. New ones get the ids after the vocabulary's.");
    set.Add("add_bos", &add_bos,
            "Whether the special tokens of a row include the model's BOS, in front. By default "
            "the files say; a .model adds none.");
    set.Add("add_eos", &add_eos, "As add_bos, for EOS at the end.");
  }
};

struct DecodeOptions {
  bool skip_special_tokens = true;

  void Describe(OptionSet& set) {
    set.Add("skip_special_tokens", &skip_special_tokens, "Leave out tokens such as [CLS].");
  }
};

// One part of a row: a special token, or the tokens of the first or the second text.
struct RowPart {
  static constexpr int32_t kFirstText = -1;
  static constexpr int32_t kSecondText = -2;

  int32_t id = kFirstText;
  int32_t type_id = 0;
};

using RowTemplate = std::vector<RowPart>;

// What a model expects around and beside the tokens of a text.
struct TokenizerInfo {
  size_t vocab_size = 0;  // The highest id plus one, added tokens included.
  std::optional<int32_t> pad_id;
  std::optional<int32_t> unk_id;
  std::optional<int32_t> bos_id;
  std::optional<int32_t> eos_id;
  RowTemplate single = {{RowPart::kFirstText, 0}};
  RowTemplate pair = {{RowPart::kFirstText, 0}, {RowPart::kSecondText, 1}};
  size_t prefix_tokens = 0;  // Special tokens before the text, such as [CLS].
  size_t suffix_tokens = 0;  // And after it.
  bool token_type_ids = false;
};

// A model's vocabulary and rules. Immutable and cheap to copy; threads may share one.
// To encode with it, build an Encoder.
class TEXTMILL_API Tokenizer {
 public:
  // `path` is a vocab.txt, a tokenizer.json, a SentencePiece .model or a model's folder. A
  // component that textmill does not implement is refused by name, with Unimplemented.
  static absl::StatusOr<Tokenizer> Load(const std::string& path,
                                        const TokenizerOptions& options = {});

  // `bytes` is the content of one such file, or what Serialize() returned.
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

  // For textmill's own use.
  struct Impl;
  explicit Tokenizer(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  const Impl& impl() const { return *impl_; }

 private:
  std::shared_ptr<const Impl> impl_;
};

namespace internal {

struct DecodeState {
  std::string held_bytes;
  size_t stripped = 0;
  bool started = false;
};

}  // namespace internal

// Decodes ids as they come, holding bytes back until their character is whole. For one thread at a
// time.
class TEXTMILL_API DecodeStream {
 public:
  explicit DecodeStream(Tokenizer tokenizer, const DecodeOptions& options = {})
      : tokenizer_(std::move(tokenizer)), options_(options) {}

  // The text that `ids` add, which may be none. After an error the stream is as it was before.
  absl::StatusOr<std::string> Push(std::span<const int32_t> ids);

  // What was still held back, as U+FFFD. The stream then starts anew.
  std::string Finish();

 private:
  Tokenizer tokenizer_;
  DecodeOptions options_;
  internal::DecodeState state_;
};

}  // namespace textmill

#endif  // TEXTMILL_TOKENIZER_H_
