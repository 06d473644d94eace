#ifndef TEXTMILL_SRC_BATCH_LABEL_LIST_H_
#define TEXTMILL_SRC_BATCH_LABEL_LIST_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "textmill/options.h"

namespace textmill {

std::string_view WithoutOuterSpace(std::string_view text);

// The items of a cell that lists labels: as JSON, Python or NumPy write a list, a tuple or a set,
// or else between separators. An empty cell is an empty list.
absl::StatusOr<Strings> ParseLabelList(std::string_view cell, std::string_view separator);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_LABEL_LIST_H_
