#ifndef TEXTMILL_TABLE_H_
#define TEXTMILL_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "textmill/text_column.h"

namespace textmill {

enum class ColumnType {
  kText,     // Strings. Numbers and booleans come as they are written.
  kAnyText,  // As kText, and a list comes as JSON text. For labels.
  kInt64,
  kFloat64,
};

// One column of a Table, in Arrow's layout. Copies share the memory and keep it alive.
struct Column {
  std::string name;
  ColumnType type = ColumnType::kText;
  TextColumn texts;  // Valid UTF-8. A missing cell is empty.
  std::span<const int64_t> integers;
  std::span<const double> floats;  // A missing cell is NaN.
  std::shared_ptr<const void> owner;
};

// A row that could not be read. It keeps its place in the table, with empty or zero cells.
struct BadRow {
  size_t row = 0;       // Within the table.
  std::string message;  // Names the file, the line and the cause.
};

namespace internal {

inline std::string PlaceOfRow(std::string_view source, std::span<const int64_t> lines,
                              int64_t first_row, size_t row) {
  if (!lines.empty()) return std::string(source) + ":" + std::to_string(lines[row]);
  return std::string(source) + ", row " + std::to_string(first_row + static_cast<int64_t>(row));
}

}  // namespace internal

// A run of rows from one source.
struct Table {
  size_t rows = 0;
  std::vector<Column> columns;
  std::vector<BadRow> bad_rows;  // In row order.
  int64_t first_row = 0;         // Of the whole dataset, from 0.
  int64_t rows_repaired = 0;     // Rows in which invalid bytes became U+FFFD.
  std::string source;            // The file's name, for messages.
  std::vector<int64_t> lines;    // Where each row starts, from 1. Empty if the source has no lines.
  int64_t rows_before_source = 0;

  // "news.csv:17", or the row's number in a source that has no lines.
  std::string Place(size_t row) const {
    return internal::PlaceOfRow(source, lines, first_row - rows_before_source, row);
  }
};

}  // namespace textmill

#endif  // TEXTMILL_TABLE_H_
