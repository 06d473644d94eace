#ifndef TEXTMILL_ENCODER_H_
#define TEXTMILL_ENCODER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/batch.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/padding.h"
#include "textmill/text_column.h"
#include "textmill/tokenizer.h"
#include "textmill/truncation.h"

namespace textmill {

class Cleaner;

enum class IdType { kInt64, kInt32 };
enum class OffsetUnit { kBytes, kCharacters };

struct EncodeOptions {
  static constexpr int64_t kLongestRow = int64_t{1} << 24;

  std::optional<int64_t> max_length;
  Truncation truncation = Truncation::kLongestFirst;
  Side truncation_side = Side::kRight;
  std::optional<int64_t> stride;
  Padding padding = Padding::kLongest;
  std::optional<int64_t> pad_id;
  int64_t pad_to_multiple_of = 1;
  Side padding_side = Side::kRight;
  bool add_special_tokens = true;
  bool split_special_tokens = false;
  bool attention_mask = true;
  std::optional<bool> token_type_ids;
  bool offsets = false;
  OffsetUnit offset_unit = OffsetUnit::kBytes;
  IdType dtype = IdType::kInt64;
  double sampling = 0;
  int64_t seed = 1234;
  InvalidUtf8 invalid_utf8 = InvalidUtf8::kError;
  int64_t threads = 1;

  void Describe(OptionSet& set) {
    set.AddRange("max_length", &max_length, 1, kLongestRow,
                 "The most tokens in a row, special tokens included, which are kept. By default "
                 "nothing is cut.");
    set.AddChoice("truncation", &truncation, {"longest_first", "only_first", "only_second"},
                  "Which text of a pair is cut.");
    set.AddChoice("truncation_side", &truncation_side, {"right", "left"},
                  "The end of a long text that is cut.");
    set.AddRange("stride", &stride, 0, kLongestRow,
                 "Keep what max_length would cut, in further rows that overlap by this many "
                 "tokens. source_rows gives the text of each.");
    set.AddChoice("padding", &padding, {"longest", "max_length", "none"},
                  "Pad to the batch's longest row or to max_length, or give flat input_ids and "
                  "row_splits.");
    set.AddRange("pad_id", &pad_id, INT32_MIN, INT32_MAX,
                 "The id to pad with. By default the model's, if it has one.");
    set.AddRange("pad_to_multiple_of", &pad_to_multiple_of, 1, kLongestRow,
                 "Round the padded width up to a multiple of this.");
    set.AddChoice("padding_side", &padding_side, {"right", "left"}, "Where padding goes.");
    set.Add("add_special_tokens", &add_special_tokens,
            "Put the model's special tokens, such as [CLS] and [SEP], around each row.");
    set.Add("split_special_tokens", &split_special_tokens,
            "Treat strings such as [SEP] in the text as plain text.");
    set.Add("attention_mask", &attention_mask, "Give attention_mask with padded rows.");
    set.Add("token_type_ids", &token_type_ids,
            "Give token_type_ids with padded rows. By default, if the model takes them.");
    set.Add("offsets", &offsets,
            "Give each token's place in its text: offset_mapping, word_ids and sequence_ids.");
    set.AddChoice("offset_unit", &offset_unit, {"bytes", "characters"}, "What offsets count.");
    set.AddChoice("dtype", &dtype, {"int64", "int32"}, "The type of ids, masks and offsets.");
    set.Add("sampling", &sampling,
            "Above 0, draw subwords at random: a Unigram model's alpha, or BPE's chance of "
            "skipping a merge.");
    set.AddRange("seed", &seed, 0, UINT32_MAX, "The seed of all that is random.");
    DescribeInvalidUtf8(set, &invalid_utf8);
    DescribeThreads(set, &threads);
  }
};

// The rows to encode. All of it is borrowed.
struct EncodeInput {
  static constexpr size_t kLongestText = size_t{1} << 30;

  TextColumn texts;
  std::optional<TextColumn> pairs;  // The second text of each row.

  // For input that is split into words already: `texts` holds the words, and row i has those from
  // word_splits[i] up to word_splits[i + 1]. Offsets then count from the start of each word.
  std::span<const int64_t> word_splits;
  std::span<const int64_t> pair_word_splits;

  // With the seed, these alone decide what sampling draws. By default rows count from 0.
  int64_t epoch = 0;
  std::span<const int64_t> row_numbers;
};

// A tokenizer with checked options. Immutable and cheap to copy; threads may share one.
// Text that is not UTF-8 gives InvalidArgument, naming the row and the byte.
class TEXTMILL_API Encoder {
 public:
  static absl::StatusOr<Encoder> Create(Tokenizer tokenizer, const EncodeOptions& options = {});

  // An encoder that cleans each text first. Its offsets point into the raw text.
  absl::StatusOr<Encoder> WithCleaner(const Cleaner& cleaner) const;

  // Padded: "input_ids", "attention_mask" and perhaps "token_type_ids", each rows x width.
  // Unpadded: the ragged "input_ids", with its offsets in "row_splits".
  // With offsets: "offset_mapping" (a start and an end for each token), "word_ids" and
  // "sequence_ids" (0 or 1, the side of the pair); the last two are -1 on special tokens.
  // With a stride: "source_rows".
  // Counters: "tokens" (padding aside), "unknown_tokens", "rows_cut" and "rows_repaired".
  absl::StatusOr<Batch> EncodeBatch(const EncodeInput& input, const Monitor& monitor = {}) const;
  absl::StatusOr<Batch> EncodeBatch(TextColumn texts, const Monitor& monitor = {}) const {
    return EncodeBatch(EncodeInput{texts}, monitor);
  }

  // "lengths": how many tokens each row has before it is cut, special tokens included.
  absl::StatusOr<Batch> CountTokens(const EncodeInput& input, const Monitor& monitor = {}) const;

  // The ids of one text, never padded.
  absl::StatusOr<std::vector<int32_t>> Encode(std::string_view text) const;

  // As Encode(), without allocating once the tokenizer's scratch memory fits the text. Returns how
  // many ids the text has; if that is more than out.size(), `out` is left as it was.
  absl::StatusOr<size_t> EncodeInto(std::string_view text, std::span<int32_t> out) const;

  const Tokenizer& tokenizer() const { return tokenizer_; }
  const EncodeOptions& options() const { return options_; }

  using Clean = std::function<absl::StatusOr<Batch>(TextColumn, const Monitor&)>;

 private:
  Encoder(Tokenizer tokenizer, const EncodeOptions& options)
      : tokenizer_(std::move(tokenizer)), options_(options) {}

  Tokenizer tokenizer_;
  EncodeOptions options_;
  Clean clean_;
};

}  // namespace textmill

#endif  // TEXTMILL_ENCODER_H_
