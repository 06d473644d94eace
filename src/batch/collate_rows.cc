#include "batch/collate_rows.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "batch/layout.h"
#include "core/status.h"

namespace textmill {
namespace {

Field DenseLabels(const Batch& rows, const LabelSpace& labels) {
  const bool multi_hot = labels.type == LabelType::kClassList;
  const size_t width = multi_hot ? labels.classes.size() : labels.list_length;
  const std::span<const int64_t> splits = rows.Values<int64_t>(kLabelSplits);
  const std::span<const int64_t> ids = rows.Values<int64_t>(kLabels);
  const std::span<const float> values = rows.Values<float>(kLabels);
  Buffer<float> dense(rows.rows() * width);
  std::ranges::fill(dense, multi_hot ? 0.0F : std::numeric_limits<float>::quiet_NaN());
  for (size_t row = 0; row < rows.rows(); ++row) {
    float* const out = dense.data() + row * width;
    for (int64_t item = splits[row]; item < splits[row + 1]; ++item) {
      if (multi_hot) {
        out[ids[item]] = 1;
      } else {
        out[item - splits[row]] = values[item];
      }
    }
  }
  return Field::Of(kLabels, std::move(dense), {rows.rows(), width});
}

}  // namespace

absl::StatusOr<Batch> CollateRows(const Batch& rows, const RowForm& form,
                                  const EncodeOptions& options, const LabelSpace& labels) {
  TEXTMILL_ASSIGN_OR_RETURN(const Batch cut, CutRows(rows, form, options));
  const bool dense_lists = labels.type && IsList(*labels.type);
  Batch batch(rows.rows());
  for (const Field& field : cut.fields()) {
    if (field.name == kFirstLengths || field.name == kFirstLonger) continue;
    if (dense_lists && field.name == kLabelSplits) continue;
    batch.Add(dense_lists && field.name == kLabels ? DenseLabels(rows, labels) : field);
  }
  AddCounters(cut, batch);
  return batch;
}

absl::StatusOr<Batch> CutRows(const Batch& rows, const RowForm& form,
                              const EncodeOptions& options) {
  TEXTMILL_ASSIGN_OR_RETURN(Batch batch, form.Write(rows, options));
  for (const Field& field : rows.fields()) {
    if (!IsTokenField(field.name)) batch.Add(field);
  }
  return batch;
}

}  // namespace textmill
