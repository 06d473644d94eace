#ifndef TEXTMILL_SRC_BATCH_TEXT_TASK_H_
#define TEXTMILL_SRC_BATCH_TEXT_TASK_H_

#include <optional>
#include <string>

#include "batch/manifest.h"
#include "batch/row_encoder.h"
#include "batch/row_store.h"
#include "textmill/task.h"

namespace textmill {

// Stored texts or pairs, with their labels.
struct TextTask final : Task {
  int64_t rows() const override { return store->rows(); }
  // The width that each row would have in a batch of its own; for a tuple, that of its wider text.
  absl::StatusOr<std::vector<uint32_t>> Lengths() const override;
  absl::StatusOr<Batch> Collate(std::span<const RowRange> ranges, int64_t epoch) const override;
  Batch Counters() const override { return counters; }

  EncodeOptions encode;
  Layout layout;
  RowForm form;
  LabelSpace labels;
  std::optional<RowStore> store;
  Batch counters;

  std::optional<RowEncoder> encoder;  // Unless the rows are a folder's.
  std::string folder;
  std::optional<Manifest> manifest;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_TEXT_TASK_H_
