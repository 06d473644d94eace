// Reads a whole dataset into strings that a test can compare.
#ifndef TEXTMILL_TESTS_DATASET_READING_H_
#define TEXTMILL_TESTS_DATASET_READING_H_

#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/testing.h"
#include "textmill/dataset.h"

namespace textmill {

using Requests = std::vector<ColumnRequest>;

// Each row is its cells between "|", or "bad: " and its message.
inline Strings RowsOf(const Table& table) {
  Strings rows;
  for (size_t row = 0; row < table.rows; ++row) {
    std::ostringstream text;
    for (const Column& column : table.columns) {
      if (&column != table.columns.data()) text << '|';
      if (column.type == ColumnType::kInt64) {
        text << column.integers[row];
      } else if (column.type == ColumnType::kFloat64) {
        text << column.floats[row];
      } else {
        text << column.texts[row];
      }
    }
    rows.push_back(text.str());
  }
  for (const BadRow& bad : table.bad_rows) rows[bad.row] = "bad: " + bad.message;
  return rows;
}

// As RowsOf(), and last "error: " and the message of one that ends the reading.
inline Strings ReadAll(const Dataset& dataset, const Requests& requests,
                       const ReadOptions& options = {}) {
  const auto reader = dataset.Open(requests, options);
  if (!reader.ok()) return {"error: " + ErrorOf(reader)};
  Strings rows;
  while (true) {
    const auto table = (*reader)->Next();
    if (!table.ok()) rows.push_back("error: " + ErrorOf(table));
    if (!table.ok() || !table->has_value()) return rows;
    for (std::string& row : RowsOf(**table)) rows.push_back(std::move(row));
  }
}

inline Strings ReadBytes(std::string name, std::string_view content, const Requests& requests,
                         const ReadOptions& options = {}) {
  return ReadAll(Dataset::FromBytes(std::string(content), std::move(name)), requests, options);
}

// One request for each of `columns`.
inline Requests Each(const Strings& columns, ColumnType type = ColumnType::kText) {
  Requests requests;
  for (const std::string& column : columns) requests.push_back({{column}, type});
  return requests;
}

}  // namespace textmill

#endif  // TEXTMILL_TESTS_DATASET_READING_H_
