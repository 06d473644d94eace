// Arabic text to the arrays of a diacritization model, and its predictions back to text.
// docs/diacritics.md explains the arrays.
#ifndef TEXTMILL_DIACRITICS_H_
#define TEXTMILL_DIACRITICS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "textmill/batch.h"
#include "textmill/diacritics_options.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/tensor.h"
#include "textmill/text_column.h"
#include "textmill/tokenizer.h"

namespace textmill::diacritics {

// A longer line, like one that is not UTF-8, gives InvalidArgument.
inline constexpr size_t kLongestLine = size_t{1} << 28;

// Gives "text": the lines without U+064B to U+0652.
TEXTMILL_API absl::StatusOr<Batch> Strip(TextColumn lines);

// Gives a row for each word: "text", "letters" (as a tokenizer gets it), "ranges" (its start and
// end in its line) and "source_rows".
TEXTMILL_API absl::StatusOr<Batch> SplitWords(TextColumn lines, const WordOptions& options = {});

// What a model said of the rows of one EncodeBatch(). Padding may be of any size, and is not read.
struct Predictions {
  // Classes in the shape of "labels", heads in that of "head_labels", or floating-point logits with
  // a last axis for the classes. A negative class casts no vote.
  Tensor values;
  // Integers in the shape of the classes. A position with 0 casts no vote.
  std::optional<Tensor> mask;
};

// Immutable and cheap to copy; threads may share one. `row_numbers`, if given, stand for the lines
// in "source_rows" and in errors.
class TEXTMILL_API Encoder {
 public:
  // Without a tokenizer there are no subword arrays.
  static absl::StatusOr<Encoder> Create(std::optional<Tokenizer> tokenizer,
                                        const EncoderOptions& options = {});

  // Gives a row for each window: the arrays that `outputs` names, "source_rows" and "first_words".
  // Counters say what was repaired, split or cut.
  absl::StatusOr<Batch> EncodeBatch(TextColumn lines, const Monitor& monitor = {},
                                    std::span<const int64_t> row_numbers = {}) const;

  // Gives "text": the lines that were encoded, with the marks that won the windows' vote.
  // InvalidArgument if the predictions do not fit the lines.
  absl::StatusOr<Batch> Restore(TextColumn lines, const Predictions& predictions,
                                const RestoreOptions& options = {}, const Monitor& monitor = {},
                                std::span<const int64_t> row_numbers = {}) const;

  // With the preset's values and the tables filled in.
  const EncoderOptions& options() const;

  // For textmill's own use.
  struct Impl;
  const Impl& impl() const { return *impl_; }

 private:
  explicit Encoder(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<const Impl> impl_;
};

}  // namespace textmill::diacritics

#endif  // TEXTMILL_DIACRITICS_H_
