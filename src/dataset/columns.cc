#include "dataset/columns.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "core/status.h"
#include "dataset/numbers.h"
#include "unicode/utf8_codec.h"

namespace textmill {

std::u32string FoldedName(std::string_view name) {
  const std::string valid = ReplaceInvalidUtf8(name);
  std::u32string folded;
  size_t kept = 0;
  for (const char* at = valid.data(); at != valid.data() + valid.size();) {
    const auto c = static_cast<UChar32>(DecodeUtf8(at));
    const bool blank = u_isUWhiteSpace(c) || u_charType(c) == U_FORMAT_CHAR;
    if (blank && folded.empty()) continue;
    folded += static_cast<char32_t>(u_foldCase(c, U_FOLD_CASE_DEFAULT));
    if (!blank) kept = folded.size();
  }
  folded.resize(kept);
  return folded;
}

std::vector<size_t> ColumnFinder::Named(std::string_view name) const {
  const std::u32string folded = FoldedName(name);
  std::vector<size_t> exact;
  std::vector<size_t> alike;
  for (size_t i = 0; i < names_.size(); ++i) {
    if (folded_[i] == folded) (names_[i] == name ? exact : alike).push_back(i);
  }
  return exact.empty() ? alike : exact;
}

absl::StatusOr<size_t> ColumnFinder::Find(std::string_view wanted) const {
  const std::vector<size_t> named = Named(wanted);
  const std::optional<int64_t> position = ParseInt64(wanted);
  if (position && *position >= 1 && std::cmp_less_equal(*position, names_.size())) {
    const size_t index = *position - 1;
    if (named.empty() || std::ranges::count(named, index) != 0) return index;
    return InvalidArgument("the column ", Quote(wanted),
                           " is both a position and the name of column ", named[0] + 1,
                           "; with header off it is a position");
  }
  if (named.size() == 1) return named[0];
  if (named.empty()) {
    return InvalidArgument("no column ", Quote(wanted), "; the columns are ", QuoteList(names_));
  }
  return InvalidArgument("columns ", named[0] + 1, " and ", named[1] + 1, " are both called ",
                         Quote(wanted), ", so give a position");
}

absl::StatusOr<SelectedColumns> ColumnFinder::Select(std::span<const ColumnRequest> requests,
                                                     const SelectedColumns& first) {
  while (folded_.size() < names_.size()) folded_.push_back(FoldedName(names_[folded_.size()]));
  // After a file of several columns, a lone one may be any of them.
  const Strings default_column = {names_.size() == 1 && first.source_width <= 1 ? "1" : "text"};
  SelectedColumns selection{.source_width = names_.size()};
  for (const ColumnRequest& request : requests) {
    for (const std::string& wanted : request.columns.empty() ? default_column : request.columns) {
      absl::StatusOr<size_t> index = Find(wanted);
      if (!first.names.empty() && ParseInt64(wanted)) {
        const std::vector<size_t> moved = Named(first.names[selection.names.size()]);
        if (moved.size() == 1) index = moved[0];
      }
      TEXTMILL_RETURN_IF_ERROR(index.status());
      selection.indices.push_back(*index);
      selection.names.push_back(names_[*index]);
    }
  }
  return selection;
}

}  // namespace textmill
