#ifndef TEXTMILL_SRC_TOKENIZE_ROW_WRITER_H_
#define TEXTMILL_SRC_TOKENIZE_ROW_WRITER_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "tokenize/collate.h"

namespace textmill::tokenize {

// The memory of a batch. What was not asked for is null.
template <class T>
struct Tensors {
  T* ids = nullptr;
  T* type_ids = nullptr;
  T* mask = nullptr;
  T* offsets = nullptr;
  T* word_ids = nullptr;
  T* sequence_ids = nullptr;
  int64_t* row_splits = nullptr;  // Null for padded rows.
  int64_t* source_rows = nullptr;
  size_t width = 0;
  Side padding_side = Side::kRight;
  T pad_id = 0;
  int32_t unk_id = -1;
};

// Writes `rows`, which come after `rows_before` rows of `tokens_before` tokens. Returns how many of
// their tokens are unknown.
int64_t WriteRows(std::span<const PlannedRow> rows, const RowShape& shape,
                  const Tensors<int32_t>& tensors, size_t rows_before, size_t tokens_before);
int64_t WriteRows(std::span<const PlannedRow> rows, const RowShape& shape,
                  const Tensors<int64_t>& tensors, size_t rows_before, size_t tokens_before);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_ROW_WRITER_H_
