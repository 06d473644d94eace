#ifndef TEXTMILL_SRC_TOKENIZE_ROW_WRITER_H_
#define TEXTMILL_SRC_TOKENIZE_ROW_WRITER_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "tokenize/collate.h"

namespace textmill::tokenize {

// Writes `rows`, which come after `rows_before` rows of `tokens_before` tokens. Returns how many of
// their tokens are unknown.
int64_t WriteRows(std::span<const PlannedRow> rows, const RowShape& shape, const Tensors& tensors,
                  size_t rows_before, size_t tokens_before);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_ROW_WRITER_H_
