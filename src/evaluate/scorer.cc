#include "evaluate/scorer.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <variant>

#include "core/short_format.h"
#include "core/status.h"
#include "core/tensor_shape.h"
#include "evaluate/ranks.h"

namespace textmill::evaluate {

absl::StatusOr<Scorer> Scorer::Create(const EvaluateOptions& options, const Strings& classes) {
  TEXTMILL_ASSIGN_OR_RETURN(const Objective objective, Objective::Of(options, classes));
  Scorer scorer(objective);
  scorer.result_.classes = classes;
  return scorer;
}

absl::Status Scorer::Add(const Tensor& labels, const Tensor& predictions, Place place,
                         size_t rows_left_out) {
  TEXTMILL_RETURN_IF_ERROR(CheckShapeFitsValues(labels, "labels"));
  TEXTMILL_RETURN_IF_ERROR(CheckShapeFitsValues(predictions, "predictions"));
  TEXTMILL_RETURN_IF_ERROR(CheckForm(labels, predictions));
  return std::visit(
      [&](auto truth, auto predicted) {
        if constexpr (sizeof(truth[0]) < 4 || sizeof(predicted[0]) < 4) {
          return InvalidArgument("labels and predictions must be int32, int64, float32 or float64");
        } else {
          const size_t rows = truth.size() - std::min(truth.size(), rows_left_out);
          return AddRows(truth.first(rows), predicted, place);
        }
      },
      labels.values(), predictions.values());
}

absl::Status Scorer::CheckForm(const Tensor& labels, const Tensor& predictions) {
  const int64_t rows = labels.shape()[0];
  if (labels.shape().size() > 1 && labels.shape() != std::vector<int64_t>{rows, 1}) {
    return InvalidArgument("the labels have the shape ", ShapeText(labels.shape()),
                           ", but each row must have one");
  }
  const std::vector<int64_t>& shape = predictions.shape();
  const int64_t width = shape.size() == 2 ? shape[1] : 1;
  if (!form_) {
    const bool regression =
        objective_.regression.value_or(labels.is_floating_point() && width == 1);
    const bool ids = shape.size() == 1 && !predictions.is_floating_point();
    form_ = regression ? Form::kNumbers : ids ? Form::kClassIds : Form::kLogits;
    if (form_ == Form::kLogits && objective_.classes == 0 && width > 1 &&
        width <= EvaluateOptions::kMostLabels) {
      objective_.classes = width;
    }
    if (!regression) SetClassCount(objective_.classes == 0 ? 2 : objective_.classes);
  }

  const bool rows_fit = shape.size() <= 2 && shape[0] == rows;
  const auto refuse = [&](const auto&... wanted) {
    return InvalidArgument("the predictions have the shape ", ShapeText(predictions.shape()),
                           ", but ", wanted...);
  };
  if (form_ == Form::kNumbers) {
    if (rows_fit && width == 1) return absl::OkStatus();
    return refuse("regression needs [", rows, "] or [", rows, ", 1]");
  }
  if (form_ == Form::kClassIds) {
    if (rows_fit && shape.size() == 1) return absl::OkStatus();
    return refuse("class ids need [", rows, "]");
  }
  if (rows_fit && width > 1 && std::cmp_equal(width, objective_.classes)) return absl::OkStatus();
  const char* hint = "";
  if (rows_fit && width == 1) {
    hint = "; one float for each row suits only regression";
  } else if (rows_fit && !result_.classes.empty()) {
    hint = "; the option \"classes\" should list all of the model's, in its order";
  }
  return refuse("logits need [", rows, ", ",
                objective_.classes == 0 ? "classes" : Concat(objective_.classes), "]", hint);
}

template <class Label, class Prediction>
absl::Status Scorer::AddRows(std::span<const Label> labels, std::span<const Prediction> predictions,
                             Place place) {
  const size_t width = form_ == Form::kLogits ? objective_.classes : 1;
  const bool numbers = form_ == Form::kNumbers;
  if (numbers) {
    true_numbers_.reserve(true_numbers_.size() + labels.size());
    predicted_numbers_.reserve(predicted_numbers_.size() + labels.size());
  }
  for (size_t row = 0; row < labels.size(); ++row) {
    const auto label = static_cast<double>(labels[row]);
    if (numbers ? std::isnan(label) : label == kIgnoredLabel) {
      ++result_.rows_ignored;
      continue;
    }
    const absl::Status status = numbers ? AddNumber(label, predictions[row])
                                        : AddClass(label, predictions.subspan(row * width, width));
    if (!status.ok()) return At(place(row), status);
    ++result_.samples;
  }
  return absl::OkStatus();
}

template <class Prediction>
absl::Status Scorer::AddNumber(double label, Prediction prediction) {
  if (std::isinf(label)) return InvalidArgument("the label is infinite");
  if (!std::isfinite(prediction)) {
    return InvalidArgument("the prediction is ", std::isnan(prediction) ? "NaN" : "infinite");
  }
  true_numbers_.push_back(label);
  predicted_numbers_.push_back(static_cast<double>(prediction));
  return absl::OkStatus();
}

template <class Prediction>
absl::Status Scorer::AddClass(double label, std::span<const Prediction> prediction) {
  if (!Admit(label)) return NotAnId("label", label);
  const auto truth = static_cast<size_t>(label);
  size_t top = 0;
  if (form_ == Form::kClassIds) {
    const auto id = static_cast<double>(prediction[0]);
    if (!Admit(id)) return NotAnId("prediction", id);
    top = static_cast<size_t>(id);
  } else {
    Prediction largest = prediction[0];
    for (size_t id = 0; id < prediction.size(); ++id) {
      if (std::isnan(prediction[id])) return InvalidArgument("a logit is NaN");
      top += (id - top) * static_cast<size_t>(prediction[id] > largest);
      largest = std::max(largest, prediction[id]);
    }
    if (std::isinf(largest)) return InvalidArgument("the largest logit is infinite");
    loss_sum_ += CrossEntropy(prediction, top, truth);
  }
  ++result_.class_counts[truth].support;
  ++result_.class_counts[top].predicted;
  result_.class_counts[top].correct += static_cast<int64_t>(top == truth);
  if (!result_.confusion.empty()) ++result_.confusion[truth][top];
  return absl::OkStatus();
}

bool Scorer::Admit(double number) {
  const size_t limit = objective_.classes == 0 ? EvaluateOptions::kMostLabels : objective_.classes;
  if (!(number >= 0 && number < static_cast<double>(limit))) return false;
  const auto id = static_cast<uint32_t>(number);
  if (id >= result_.class_counts.size()) SetClassCount(id + 1);
  return id == number;
}

absl::Status Scorer::NotAnId(std::string_view what, double number) const {
  const size_t limit = objective_.classes == 0 ? EvaluateOptions::kMostLabels : objective_.classes;
  return InvalidArgument("the ", what, " is ", ShortFormat("%.15g", number),
                         ", but class ids are whole numbers from 0 to ", limit - 1);
}

void Scorer::SetClassCount(size_t count) {
  result_.class_counts.resize(count);
  result_.confusion.resize(count <= Evaluation::kMostClassesInConfusion ? count : 0);
  for (std::vector<int64_t>& row : result_.confusion) row.resize(count);
}

absl::StatusOr<Evaluation> Scorer::Finish() && {
  if (result_.samples == 0) return InvalidArgument("there is no labelled row to score");
  if (form_ == Form::kNumbers) {
    result_.loss = MeanSquaredError(true_numbers_, predicted_numbers_);
    result_.pearson = PearsonCorrelation(true_numbers_, predicted_numbers_);
    ReplaceWithRanks(true_numbers_);
    ReplaceWithRanks(predicted_numbers_);
    result_.spearmanr = PearsonCorrelation(true_numbers_, predicted_numbers_);
  } else {
    FinishClasses();
  }
  result_.combined_score = objective_.CombinedScore(result_);
  return std::move(result_);
}

void Scorer::FinishClasses() {
  const std::span<const ClassCounts> counts = result_.class_counts;
  if (form_ == Form::kLogits) result_.loss = static_cast<double>(loss_sum_ / result_.samples);
  result_.accuracy = Accuracy(counts);
  if (counts.size() == 2) result_.f1 = counts[1].f1();
  result_.matthews_correlation = MatthewsCorrelation(counts);
  result_.macro_precision = MacroMean(counts, &ClassCounts::precision);
  result_.macro_recall = MacroMean(counts, &ClassCounts::recall);
  result_.macro_f1 = MacroMean(counts, &ClassCounts::f1);
  result_.weighted_f1 = WeightedF1(counts);
  for (size_t id = result_.classes.size(); id < counts.size(); ++id) {
    result_.classes.push_back(std::to_string(id));
  }
}

}  // namespace textmill::evaluate

namespace textmill {

absl::StatusOr<Evaluation> Score(const Tensor& labels, const Tensor& predictions,
                                 const EvaluateOptions& options) {
  TEXTMILL_ASSIGN_OR_RETURN(evaluate::Scorer scorer, evaluate::Scorer::Create(options, {}));
  TEXTMILL_RETURN_IF_ERROR(
      scorer.Add(labels, predictions, [](size_t row) { return Concat("row ", row); }));
  return std::move(scorer).Finish();
}

}  // namespace textmill
