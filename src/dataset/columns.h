#ifndef TEXTMILL_SRC_DATASET_COLUMNS_H_
#define TEXTMILL_SRC_DATASET_COLUMNS_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/dataset.h"

namespace textmill {

// Without letter case, and without the spaces and invisible marks around it.
std::u32string FoldedName(std::string_view name);

// The columns of one source that the requests stand for, request after request.
struct SelectedColumns {
  std::vector<size_t> indices;
  Strings names;
  size_t source_width = 0;  // How many columns they were chosen from.
};

class ColumnFinder {
 public:
  // `names` may grow between calls.
  explicit ColumnFinder(const Strings& names) : names_(names) {}

  // For a dataset's later files `first` is the selection from the first one, so that a position
  // goes on meaning the same column wherever that has moved.
  absl::StatusOr<SelectedColumns> Select(std::span<const ColumnRequest> requests,
                                         const SelectedColumns& first);

 private:
  // The columns with just this name or, failing that, with this name when folded.
  std::vector<size_t> Named(std::string_view name) const;
  absl::StatusOr<size_t> Find(std::string_view wanted) const;

  const Strings& names_;
  std::vector<std::u32string> folded_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_COLUMNS_H_
