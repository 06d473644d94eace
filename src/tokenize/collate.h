// Turns rows of tokens into the tensors of a Batch.
#ifndef TEXTMILL_SRC_TOKENIZE_COLLATE_H_
#define TEXTMILL_SRC_TOKENIZE_COLLATE_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "textmill/batch.h"
#include "textmill/encoder.h"
#include "tokenize/sequences.h"

namespace textmill {

// Whether batches can be made with these options for this model.
absl::Status CheckEncodeOptions(const EncodeOptions& options, const TokenizerInfo& info);

// `rows` hold their special tokens already, which are kept when a row is cut.
Batch CollateTokens(std::span<const std::span<const int32_t>> rows, const EncodeOptions& options,
                    const TokenizerInfo& info);

namespace tokenize {

// The parts of each row, and the room that they leave for the texts.
struct RowShape {
  RowShape(const EncodeOptions& options, const TokenizerInfo& info, bool pairs);

  // InvalidArgument if max_length or the stride leaves no room.
  absl::Status Check(const EncodeOptions& options) const;

  std::span<const RowPart> parts;
  bool pairs;
  bool with_special_tokens;
  size_t special_tokens = 0;
  size_t room = SIZE_MAX;
};

struct PlannedRow {
  std::array<TokenRun, 2> texts;
  int64_t source;
};

// The rows that some of the input gives, before they are written. It borrows their tokens.
struct RowPlan {
  // Adds the row or the windows of one text or pair. An error if it cannot be cut as asked.
  absl::Status Add(const std::array<TokenRun, 2>& texts, int64_t source, const RowShape& shape,
                   const EncodeOptions& options);

  Buffer<PlannedRow> rows;
  size_t text_tokens = 0;
  size_t longest_texts = 0;
  int64_t rows_cut = 0;

 private:
  void Push(const PlannedRow& row);
};

// The rows of all the plans, in order, on up to options.threads threads.
Batch WriteBatch(std::span<const RowPlan> plans, const RowShape& shape,
                 const EncodeOptions& options, const TokenizerInfo& info);

}  // namespace tokenize
}  // namespace textmill

#endif  // TEXTMILL_SRC_TOKENIZE_COLLATE_H_
