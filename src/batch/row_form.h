// How the tokens of one or two texts make up a stored row, and how such rows are cut and padded.
#ifndef TEXTMILL_SRC_BATCH_ROW_FORM_H_
#define TEXTMILL_SRC_BATCH_ROW_FORM_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "textmill/encoder.h"
#include "textmill/row_options.h"
#include "tokenize/collate.h"

namespace textmill {

// Pairs as tokens, without special ones. It borrows them.
struct TokenPairs {
  Buffer<std::array<tokenize::TokenRun, 2>> texts;
  // Whether the first text had more tokens before any was cut. That one keeps an odd token.
  Buffer<uint8_t> first_longer;
};

class RowForm {
 public:
  RowForm() = default;
  // For concatenated pairs, `info.pair` is the template that has their separator.
  RowForm(const RowOptions& rows, TokenizerInfo info);

  // InvalidArgument if the options do not suit each other or the tokenizer.
  static absl::StatusOr<RowForm> Create(const RowOptions& rows, const EncodeOptions& options,
                                        const Tokenizer& tokenizer);

  const TokenizerInfo& info() const { return info_; }
  // Nothing for single texts.
  std::optional<PairLayout> layout() const { return layout_; }

  // Whether batches can be made with these options.
  absl::Status Check(const EncodeOptions& options) const;

  // The special tokens that each stored row is sure to have.
  size_t SpecialTokens(const EncodeOptions& options) const;

  // The token fields of a Layout, with nothing cut. `options` are AsStored().
  Batch Store(const TokenPairs& pairs, EncodeOptions options) const;

  // The tokens of stored rows, cut, padded and counted. With options that are AsStored(), these are
  // again the token fields of the Layout.
  absl::StatusOr<Batch> Write(const Batch& rows, const EncodeOptions& options) const;

 private:
  bool cuts_within_pairs() const;
  EncodeOptions ForWriting(EncodeOptions options) const;
  TokenPairs Unpack(const Batch& rows, const tokenize::RowShape& shape) const;
  absl::StatusOr<Batch> WriteJoined(const TokenPairs& pairs, std::span<const int64_t> source_rows,
                                    const EncodeOptions& options) const;

  TokenizerInfo info_;
  std::optional<PairLayout> layout_;
  bool cut_special_tokens_ = false;
};

// What is left of `text` when tokens go from `side` until at most `limit` remain.
inline tokenize::TokenRun Shortened(const tokenize::TokenRun& text, size_t limit, Side side) {
  const std::span<const int32_t> ids = Truncate({text.ids, text.size}, limit, side);
  return {ids.data(), nullptr, ids.size()};
}

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_ROW_FORM_H_
