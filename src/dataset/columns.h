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
};

// Finds the requested columns among `names`. For a dataset's later files `first` is the selection
// from the first one, so that a position goes on meaning the same column wherever that has moved.
absl::StatusOr<SelectedColumns> SelectColumns(std::span<const ColumnRequest> requests,
                                              const Strings& names, const SelectedColumns& first);

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_COLUMNS_H_
