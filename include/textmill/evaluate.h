// How well a model's outputs match the labels: see docs/evaluation.md.
#ifndef TEXTMILL_EVALUATE_H_
#define TEXTMILL_EVALUATE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/batch.h"
#include "textmill/dataset.h"
#include "textmill/export.h"
#include "textmill/loader.h"
#include "textmill/metrics.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/tensor.h"

namespace textmill {

enum class EvaluationTask {
  kClassification,
  kRegression,
  kCola,
  kSst2,
  kMrpc,
  kQqp,
  kStsb,
  kMnli,
  kMnliMatched,
  kMnliMismatched,
  kQnli,
  kRte,
  kWnli,
  kHans,
};

struct EvaluateOptions {
  static constexpr int64_t kMostLabels = int64_t{1} << 20;

  std::optional<EvaluationTask> task;
  std::optional<int64_t> num_labels;

  void Describe(OptionSet& set) {
    set.AddChoice("task", &task,
                  {"classification", "regression", "cola", "sst2", "mrpc", "qqp", "stsb", "mnli",
                   "mnli_matched", "mnli_mismatched", "qnli", "rte", "wnli", "hans"},
                  "What is predicted. A GLUE task also fixes num_labels, and adds the mean of its "
                  "metrics. By default regression if the labels have a float type.");
    set.AddRange("num_labels", &num_labels, 1, kMostLabels,
                 "The number of classes, or 1 for regression. By default the task, the classes or "
                 "the logits say.");
  }
};

struct ScoreOptions {
  ReadOptions read;
  std::optional<std::string> label;
  Strings prediction;
  Strings classes;
  EvaluateOptions evaluate;

  void Describe(OptionSet& set) {
    set.Add("label", &label,
            "The column of true labels, by name or by position from 1. By default \"label\" or "
            "\"labels\".");
    set.Add("prediction", &prediction,
            "The column of predicted classes, numbers or lists of logits, or a column for each "
            "logit. By default \"logits\", \"prediction\" or \"predictions\".");
    set.Add("classes", &classes,
            "The classes in the order of their ids. By default the distinct ones, sorted, by value "
            "if all are numbers.");
    evaluate.Describe(set);
    read.Describe(set);
  }
};

// A figure that does not apply, or is not defined, is unset.
struct Evaluation {
  static constexpr size_t kMostClassesInConfusion = 1000;

  std::optional<double> loss;  // Cross-entropy of logits, or squared error.

  std::optional<double> accuracy;
  std::optional<double> f1;  // Of the second of two classes.
  std::optional<double> matthews_correlation;
  std::optional<double> macro_precision;
  std::optional<double> macro_recall;
  std::optional<double> macro_f1;
  std::optional<double> weighted_f1;
  Strings classes;
  std::vector<ClassCounts> class_counts;
  std::vector<std::vector<int64_t>> confusion;  // [label][prediction]

  std::optional<double> pearson;
  std::optional<double> spearmanr;

  std::optional<double> combined_score;  // The mean of a GLUE task's metrics.

  int64_t samples = 0;
  int64_t rows_ignored = 0;  // For their label: kIgnoredLabel, or a flagged row's NaN.

  // Of Evaluate() alone. The time is that of the model and the scoring, and not of the loader.
  std::optional<double> runtime;
  std::optional<double> samples_per_second;
  std::optional<double> steps_per_second;
  std::vector<Counter> counters;  // The batches', summed.

  // One object, whose keys start with "eval_".
  TEXTMILL_API std::string ToJson() const;
  // Tables for a terminal.
  TEXTMILL_API std::string ToText() const;
};

// Gives rows x num_labels logits, or a vector with a class id or a number for each row.
using ModelFunction = std::function<absl::StatusOr<Tensor>(const Batch&)>;

// Calls `model` on this thread with each batch of epoch 0. Its error ends the run, and is returned
// as it is. InvalidArgument, naming the batch, for a wrong shape or NaN. Rows that a sharded loader
// repeats are not scored.
TEXTMILL_API absl::StatusOr<Evaluation> Evaluate(const ModelFunction& model, const Loader& loader,
                                                 const EvaluateOptions& options = {},
                                                 const Monitor& monitor = {});

// `labels` is a vector of class ids or numbers, and `predictions` as a ModelFunction's.
TEXTMILL_API absl::StatusOr<Evaluation> Score(const Tensor& labels, const Tensor& predictions,
                                              const EvaluateOptions& options = {});

// The labels are in `gold`, row for row, or else beside the predictions.
TEXTMILL_API absl::StatusOr<Evaluation> ScoreDataset(const Dataset& predictions,
                                                     const std::optional<Dataset>& gold,
                                                     const ScoreOptions& options = {},
                                                     const Monitor& monitor = {});

}  // namespace textmill

#endif  // TEXTMILL_EVALUATE_H_
