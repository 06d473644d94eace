#include "evaluate/objective.h"

#include "core/status.h"

namespace textmill::evaluate {
namespace {

using enum EvaluationTask;

std::optional<int64_t> LabelsOfTask(EvaluationTask task) {
  switch (task) {
    case kClassification:
      return std::nullopt;
    case kRegression:
    case kStsb:
      return 1;
    case kMnli:
    case kMnliMatched:
    case kMnliMismatched:
      return 3;
    default:
      return 2;
  }
}

std::optional<double> MeanOfBoth(std::optional<double> a, std::optional<double> b) {
  return a && b ? std::optional((*a + *b) / 2) : std::nullopt;
}

}  // namespace

absl::StatusOr<Objective> Objective::Of(const EvaluateOptions& options, const Strings& classes) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  const std::optional<int64_t> fixed = options.task ? LabelsOfTask(*options.task) : std::nullopt;
  const int64_t labels = options.num_labels.value_or(fixed.value_or(0));
  if (fixed ? labels != *fixed : options.task && labels == 1) {
    return InvalidArgument("option \"num_labels\" is ", labels, ", but the task has ",
                           fixed ? Concat(*fixed) : "at least 2");
  }
  Objective objective{.name = options.task,
                      .classes = labels > 1 ? static_cast<size_t>(labels) : 0};
  if (options.task || labels > 0 || !classes.empty()) objective.regression = labels == 1;
  if (classes.empty()) return objective;

  if (labels == 1) {
    return InvalidArgument(
        "regression takes numbers, but the labels are read as classes; set the "
        "loader's \"label_type\" to \"float\", and give no \"classes\"");
  }
  if (classes.size() == 1 || (labels > 0 && classes.size() != objective.classes)) {
    return InvalidArgument("the task has ", labels > 0 ? Concat(labels) : "at least 2",
                           " labels, but the classes are ", QuoteList(classes),
                           "; list all of them in the option \"classes\"");
  }
  objective.classes = classes.size();
  return objective;
}

std::optional<double> Objective::CombinedScore(const Evaluation& evaluation) const {
  switch (name.value_or(kClassification)) {
    case kClassification:
    case kRegression:
      return std::nullopt;
    case kCola:
      return evaluation.matthews_correlation;
    case kMrpc:
    case kQqp:
      return MeanOfBoth(evaluation.accuracy, evaluation.f1);
    case kStsb:
      return MeanOfBoth(evaluation.pearson, evaluation.spearmanr);
    default:
      return evaluation.accuracy;
  }
}

}  // namespace textmill::evaluate
