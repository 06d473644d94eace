// One pass over all columns of a dataset, each format's rows in the form that costs least.
#ifndef TEXTMILL_SRC_DATASET_SCANNER_H_
#define TEXTMILL_SRC_DATASET_SCANNER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "dataset/json_node.h"
#include "textmill/arrow_abi.h"
#include "textmill/dataset.h"
#include "textmill/table.h"

namespace textmill {

// Rows of one file or stream. It only borrows: all that it points to lasts until the next run.
struct RowRun {
  // So many readable bytes follow each cell, and each JSON key and text. Both are valid UTF-8.
  static constexpr size_t kPadding = 64;

  enum Form { kCells, kJson, kArrow };

  Form form = kCells;
  size_t rows = 0;
  size_t part = 0;  // Which file, from 0. Each gives at least one run, which may have no rows.
  std::string_view source;  // Its name, for messages.
  int64_t first_row = 0;    // Of the whole dataset, from 0. Bad rows count.
  int64_t rows_before_source = 0;
  std::span<const int64_t> lines;  // Where each row starts, from 1. Empty if there are no lines.
  int64_t rows_repaired = 0;       // Rows in which invalid bytes became U+FFFD.
  // Unless empty, the row after these could not be read, and this names its place and the cause.
  std::string_view bad_row;

  // kCells: CSV, TSV and plain text. The names are the same in all runs of a part. They are trimmed
  // and may be repeated or empty, as the last is where rows end with a delimiter. Cells are
  // without their quoting, and a short row is filled up with empty ones. A run is small enough to
  // stay in the cache, but has some dozens of rows however wide they are.
  std::span<const std::string> names;
  std::span<const std::string_view> cells;  // Row after row.
  std::string_view Cell(size_t row, size_t column) const {
    return cells[row * names.size() + column];
  }

  // kJson: each row is an object, whatever the shape of the file, and the next is at its after().
  std::span<const JsonNode> nodes;

  // kArrow: a chunk as its producer gave it, for ArrowColumn::Of(). A struct's children are the
  // columns; any other array is one column, which names[0] names. Strings may not be UTF-8. The
  // schema is the same in all runs of a part, and `array` is null in a run with no rows.
  const ArrowSchema* schema = nullptr;
  const ArrowArray* array = nullptr;

  std::string Place(size_t row) const {
    return internal::PlaceOfRow(source, lines, first_row - rows_before_source, row);
  }
};

// Its memory does not grow with the rows. For one thread at a time.
class Scanner {
 public:
  static absl::StatusOr<Scanner> Open(const Dataset& dataset, const ReadOptions& options = {});

  Scanner(Scanner&&) noexcept;
  ~Scanner();

  // Null at the end. An error means that the rest is unreadable.
  absl::StatusOr<const RowRun*> Next();

  Progress progress() const;

 private:
  struct State;
  explicit Scanner(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_SCANNER_H_
