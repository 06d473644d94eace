#ifndef TEXTMILL_SRC_DATASET_PLAIN_ROWS_H_
#define TEXTMILL_SRC_DATASET_PLAIN_ROWS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "textmill/buffer.h"

namespace textmill {

// The cells of a run of rows.
struct CellStore {
  Buffer<std::string_view> cells;
  Buffer<int64_t> lines;
  Buffer<char> undoubled;  // Cells point into it, so it has room for all the text from the start.
};

// What a row is like that needs no second look: it has `width` well-formed fields, ends with LF or
// CRLF, and is neither blank nor the header again.
struct PlainRow {
  enum Quotes { kEnclose, kAreText, kAreInDoubt };

  char delimiter;
  Quotes quotes;
  size_t width;
  size_t most_bytes;
  std::string_view header;
};

struct TextSpan {
  size_t bytes = 0;
  int64_t lines = 0;
};

// Adds the rows at the start of `text` as far as they are plain, with the cells that RecordSplitter
// would give. 64 readable bytes must follow the text, which starts on `line`.
TextSpan SplitPlainRows(std::string_view text, int64_t line, const PlainRow& plain,
                        CellStore& store);

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_PLAIN_ROWS_H_
