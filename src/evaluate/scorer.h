#ifndef TEXTMILL_SRC_EVALUATE_SCORER_H_
#define TEXTMILL_SRC_EVALUATE_SCORER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "evaluate/objective.h"
#include "textmill/buffer.h"
#include "textmill/evaluate.h"

namespace textmill::evaluate {

// Checks labels and predictions run by run, and gathers what their metrics need. The result does
// not depend on where the runs are cut.
class Scorer {
 public:
  // Names a row of the current run in a message.
  using Place = absl::FunctionRef<std::string(size_t row)>;

  static absl::StatusOr<Scorer> Create(const EvaluateOptions& options, const Strings& classes);

  // Scores all but the last `rows_left_out` rows. After an error the scorer is of no use.
  absl::Status Add(const Tensor& labels, const Tensor& predictions, Place place,
                   size_t rows_left_out = 0);

  absl::StatusOr<Evaluation> Finish() &&;

 private:
  enum class Form { kLogits, kClassIds, kNumbers };

  explicit Scorer(Objective objective) : objective_(objective) {}

  // Sets the form from the first run, and holds the others to it.
  absl::Status CheckForm(const Tensor& labels, const Tensor& predictions);
  template <class Label, class Prediction>
  absl::Status AddRows(std::span<const Label> labels, std::span<const Prediction> predictions,
                       Place place);
  template <class Prediction>
  absl::Status AddNumber(double label, Prediction prediction);
  template <class Prediction>
  absl::Status AddClass(double label, std::span<const Prediction> prediction);
  // Whether `number` is a class id. With no stated number of classes, the tables grow to hold it.
  bool Admit(double number);
  absl::Status NotAnId(std::string_view what, double number) const;
  void SetClassCount(size_t count);
  void FinishClasses();

  Objective objective_;
  std::optional<Form> form_;
  Evaluation result_;
  long double loss_sum_ = 0;
  Buffer<double> true_numbers_;
  Buffer<double> predicted_numbers_;
};

}  // namespace textmill::evaluate

#endif  // TEXTMILL_SRC_EVALUATE_SCORER_H_
