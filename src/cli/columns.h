#ifndef TEXTMILL_SRC_CLI_COLUMNS_H_
#define TEXTMILL_SRC_CLI_COLUMNS_H_

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "textmill/options.h"

namespace textmill::cli {

inline constexpr size_t kNoColumn = -1;

// A line for each row, with `gap` before each cell. Cells are aligned to the right, but for those
// of `text_column`, which must be the last.
inline std::string Columns(const std::vector<Strings>& rows, std::string_view gap,
                           size_t text_column) {
  std::vector<size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], row[at].size());
  }
  std::string text;
  for (const Strings& row : rows) {
    for (size_t at = 0; at < row.size(); ++at) {
      text += gap;
      if (at != text_column) text.append(widths[at] - row[at].size(), ' ');
      text += row[at];
    }
    text += '\n';
  }
  return text;
}

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_COLUMNS_H_
