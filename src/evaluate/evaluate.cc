// Runs a model over batches.
#include "textmill/evaluate.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "batch/layout.h"
#include "core/status.h"
#include "evaluate/scorer.h"

namespace textmill {
namespace {

template <class T>
Tensor CopyOfField(const Field& field) {
  const std::span<const T> values = field.values<T>();
  return Tensor(std::vector<T>(values.begin(), values.end()));
}

// A copy, since the model may write to the batch.
absl::StatusOr<Tensor> LabelsOfBatch(const Batch& batch) {
  const Field* labels = batch.Find(kLabels);
  if (labels == nullptr) {
    return InvalidArgument("the batches have no labels; give the loader a \"label\" column");
  }
  if (labels->rank == 1 && labels->size() == batch.rows()) {
    if (labels->dtype == DType::kInt64) return CopyOfField<int64_t>(*labels);
    if (labels->dtype == DType::kFloat32) return CopyOfField<float>(*labels);
  }
  return absl::UnimplementedError("evaluation takes one class or number for each row, not a list");
}

double ToDecimals(double value, int decimals) {
  const double scale = std::pow(10, decimals);
  return std::round(value * scale) / scale;
}

}  // namespace

absl::StatusOr<Evaluation> Evaluate(const ModelFunction& model, const Loader& loader,
                                    const EvaluateOptions& options, const Monitor& monitor) {
  using Clock = std::chrono::steady_clock;
  if (!model) return InvalidArgument("the model is empty");
  if (std::ranges::count(loader.classes(), Concat(kIgnoredLabel)) != 0) {
    return InvalidArgument(
        "the loader takes the label -100 for a class; to leave those rows out, set its "
        "\"label_type\" to \"int\"");
  }
  TEXTMILL_ASSIGN_OR_RETURN(evaluate::Scorer scorer,
                            evaluate::Scorer::Create(options, loader.classes()));
  TEXTMILL_ASSIGN_OR_RETURN(const std::unique_ptr<Epoch> batches, loader.Start(0));
  Batch totals;
  Progress progress;
  int64_t steps = 0;
  std::chrono::duration<double> spent{};
  const Monitor while_loading = [&](const Progress& read) {
    progress = {progress.rows, read.bytes, read.total_bytes};
    return !monitor || monitor(progress);
  };
  for (;; ++steps) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Batch> batch, batches->Next(while_loading));
    if (!batch) break;
    TEXTMILL_ASSIGN_OR_RETURN(const Tensor labels, LabelsOfBatch(*batch));
    const std::span<const int64_t> source_rows = batch->Values<int64_t>(kSourceRows);
    const auto place = [&](size_t row) {
      if (row >= source_rows.size()) return Concat("row ", row);
      return Concat("row ", row, " (the dataset's row ", source_rows[row], ")");
    };

    const Clock::time_point start = Clock::now();
    TEXTMILL_ASSIGN_OR_RETURN(const Tensor logits, model(*batch));
    const absl::Status added = scorer.Add(labels, logits, place, batch->counter("rows_repeated"));
    if (!added.ok()) return At(Concat("batch ", steps), added);
    spent += Clock::now() - start;

    for (const Counter& counter : batch->counters()) totals.Count(counter.name, counter.value);
    progress.rows += static_cast<int64_t>(batch->rows());
    if (monitor && !monitor(progress)) return Interrupted();
  }

  const Clock::time_point start = Clock::now();
  TEXTMILL_ASSIGN_OR_RETURN(Evaluation result, std::move(scorer).Finish());
  spent += Clock::now() - start;
  result.runtime = ToDecimals(spent.count(), 4);
  result.samples_per_second = ToDecimals(static_cast<double>(result.samples) / spent.count(), 3);
  result.steps_per_second = ToDecimals(static_cast<double>(steps) / spent.count(), 3);
  result.counters.assign(totals.counters().begin(), totals.counters().end());
  return result;
}

}  // namespace textmill
