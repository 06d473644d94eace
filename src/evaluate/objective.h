#ifndef TEXTMILL_SRC_EVALUATE_OBJECTIVE_H_
#define TEXTMILL_SRC_EVALUATE_OBJECTIVE_H_

#include <cstddef>
#include <optional>

#include "absl/status/statusor.h"
#include "textmill/evaluate.h"

namespace textmill::evaluate {

// What the options and the classes say is predicted. The data decides what they leave open.
struct Objective {
  // InvalidArgument if they disagree.
  static absl::StatusOr<Objective> Of(const EvaluateOptions& options, const Strings& classes);

  // The mean of a GLUE task's metrics, if all are defined.
  std::optional<double> CombinedScore(const Evaluation& evaluation) const;

  std::optional<EvaluationTask> name;
  std::optional<bool> regression;
  size_t classes = 0;  // 0 if not known.
};

}  // namespace textmill::evaluate

#endif  // TEXTMILL_SRC_EVALUATE_OBJECTIVE_H_
