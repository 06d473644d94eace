// Turns rows of tokens into the tensors of a Batch.
#ifndef TEXTMILL_SRC_TOKENIZE_COLLATE_H_
#define TEXTMILL_SRC_TOKENIZE_COLLATE_H_

#include <algorithm>
#include <array>
#include <atomic>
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
                   const EncodeOptions& options) {
    if (texts[0].size + texts[1].size > shape.room) return AddCut(texts, source, shape, options);
    Push(texts[0], texts[1], source);
    return absl::OkStatus();
  }

  Buffer<PlannedRow> rows;
  size_t text_tokens = 0;
  size_t longest_texts = 0;
  int64_t rows_cut = 0;

 private:
  absl::Status AddCut(std::array<TokenRun, 2> texts, int64_t source, const RowShape& shape,
                      const EncodeOptions& options);

  // Member by member: a whole row would be built on the stack, and stall on being read back.
  void Push(TokenRun first, TokenRun second, int64_t source) {
    rows.resize(rows.size() + 1);
    PlannedRow& row = rows.back();
    row.texts[0] = first;
    row.texts[1] = second;
    row.source = source;
    text_tokens += first.size + second.size;
    longest_texts = std::max(longest_texts, first.size + second.size);
  }
};

// The memory of a batch, with ids of either type. What was not asked for is null.
struct Tensors {
  void* ids = nullptr;
  void* type_ids = nullptr;
  void* mask = nullptr;
  void* offsets = nullptr;
  void* word_ids = nullptr;
  void* sequence_ids = nullptr;
  int64_t* row_splits = nullptr;  // Null for padded rows.
  int64_t* source_rows = nullptr;
  size_t width = 0;
  IdType dtype = IdType::kInt64;
  Side padding_side = Side::kRight;
  int32_t pad_id = 0;
  int32_t unk_id = -1;
};

// Makes a batch of the rows of all the plans, in order.
class BatchWriter {
 public:
  BatchWriter(std::span<const RowPlan> plans, const RowShape& shape, const EncodeOptions& options,
              const TokenizerInfo& info);

  // Once for each plan, on any thread.
  void Write(size_t plan);
  Batch Finish() &&;

 private:
  struct Start {
    size_t row = 0;
    size_t token = 0;
  };

  std::span<const RowPlan> plans_;
  const RowShape& shape_;
  Buffer<Start> starts_;
  Tensors tensors_;
  Batch batch_;
  int64_t rows_cut_ = 0;
  std::atomic<int64_t> unknown_tokens_ = 0;
};

// All of that on this thread.
Batch WriteBatch(std::span<const RowPlan> plans, const RowShape& shape,
                 const EncodeOptions& options, const TokenizerInfo& info);

}  // namespace tokenize
}  // namespace textmill

#endif  // TEXTMILL_SRC_TOKENIZE_COLLATE_H_
