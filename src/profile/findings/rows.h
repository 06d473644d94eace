#ifndef TEXTMILL_SRC_PROFILE_FINDINGS_ROWS_H_
#define TEXTMILL_SRC_PROFILE_FINDINGS_ROWS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "textmill/table.h"

namespace textmill::findings {

// A table whose columns are the text, perhaps the pair, and perhaps the label.
struct Rows {
  Rows(Table from, bool has_pair) : table(std::move(from)), texts(table.columns[0].texts) {
    if (has_pair) pairs = table.columns[1].texts;
    if (table.columns.size() > (has_pair ? 2 : 1)) labels = table.columns.back().texts;
    good.reserve(table.rows);
    auto bad = table.bad_rows.begin();
    for (size_t row = 0; row < table.rows; ++row) {
      if (bad != table.bad_rows.end() && bad->row == row) {
        ++bad;
      } else {
        good.push_back(row);
      }
    }
  }

  int64_t Number(size_t row) const { return table.first_row + static_cast<int64_t>(row); }
  std::string_view Pair(size_t row) const { return pairs ? (*pairs)[row] : std::string_view(); }

  Table table;
  TextColumn texts;
  std::optional<TextColumn> pairs;
  std::optional<TextColumn> labels;
  std::vector<size_t> good;  // The rows that could be read.
};

}  // namespace textmill::findings

#endif  // TEXTMILL_SRC_PROFILE_FINDINGS_ROWS_H_
