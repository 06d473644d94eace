#ifndef TEXTMILL_SRC_EVALUATE_LEARNED_CLASSES_H_
#define TEXTMILL_SRC_EVALUATE_LEARNED_CLASSES_H_

#include <cstddef>

#include "absl/status/statusor.h"
#include "batch/class_map.h"
#include "evaluate/score_cells.h"

namespace textmill::evaluate {

// Gives the classes that `map` learned from the cells their final ids, and returns their names
// unless those are the ids. InvalidArgument if they look like a mistake. `stated_count` may be 0.
absl::StatusOr<Strings> SettleClasses(ClassMap& map, size_t stated_count, ScoreCells& labels,
                                      ScoreCells& predictions);

}  // namespace textmill::evaluate

#endif  // TEXTMILL_SRC_EVALUATE_LEARNED_CLASSES_H_
