#ifndef TEXTMILL_SRC_DATASET_TABLE_BUILDER_H_
#define TEXTMILL_SRC_DATASET_TABLE_BUILDER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "dataset/columns.h"
#include "textmill/buffer.h"
#include "textmill/dataset.h"

namespace textmill {

constexpr bool IsText(ColumnType type) {
  return type == ColumnType::kText || type == ColumnType::kAnyText;
}

// What a row has in one column, whatever the format.
struct Cell {
  enum Kind { kAbsent, kScalar, kList, kObject };

  std::string_view text;  // Empty for a null, and JSON for a list.
  Kind kind = kAbsent;
};

// Turns rows of cells into a Table with the requested columns.
class TableBuilder {
 public:
  // The requests and the selection must outlive it.
  TableBuilder(std::span<const ColumnRequest> requests, const SelectedColumns& selection,
               std::string source, int64_t first_row, int64_t rows_before_source);

  const SelectedColumns& selection() const { return selection_; }
  size_t rows() const { return table_.rows; }
  bool full() const { return weight_ >= kTableBytes; }

  // Starts a row that takes `source_bytes` in its source. `line` is 0 if that has no lines.
  void BeginRow(int64_t line, size_t source_bytes) {
    if (line != 0) table_.lines.push_back(line);
    weight_ += source_bytes + (columns_.size() + 1) * sizeof(int64_t);
  }

  // One for each selected column, to be set before EndRow().
  std::span<Cell> cells() { return cells_; }
  // Offers `texts`, which `owner` keeps alive, as the values of a cell in all rows to come. True if
  // the table takes them without a copy, and then the cell need not be set.
  bool Borrow(size_t cell, TextColumn texts, std::shared_ptr<const void> owner);
  // Replaces what is not UTF-8 in the cells.
  void RepairCells();
  void CountRepairedRow() { ++table_.rows_repaired; }
  void UseDecimalComma() { decimal_comma_ = true; }

  // Each ends the row. The first makes it a bad one if a cell does not suit its request.
  void EndRow();
  void EndBadRow(std::string_view message);
  void EndBadRowAtItsPlace(std::string_view cause);

  Table Finish();

 private:
  static constexpr size_t kTableBytes = size_t{1} << 20;

  struct ColumnData {
    Buffer<char> text;
    Buffer<int64_t> integers;  // For text, the offsets.
    Buffer<double> floats;
  };
  struct PendingColumn {
    const ColumnRequest* request;
    size_t first_cell;
    size_t end_cell;
    ColumnData data;
    TextColumn borrowed;
    std::shared_ptr<const void> lender;
  };

  // These return false and set `cause_` if the row is bad.
  bool AppendText(PendingColumn& column);
  bool AppendNumber(PendingColumn& column);
  bool Refuse(size_t cell, std::string_view what);

  // Since a bad row has to be empty.
  void CopyBorrowed(PendingColumn& column) const;

  // `text` with a point for its comma, if the source has those and it is a number.
  std::string_view WithDecimalPoint(std::string_view text);

  const SelectedColumns& selection_;
  Table table_;
  std::vector<PendingColumn> columns_;
  std::vector<Cell> cells_;
  Strings repaired_cells_;
  size_t weight_ = 0;
  bool decimal_comma_ = false;
  std::string number_;
  std::string cause_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_TABLE_BUILDER_H_
