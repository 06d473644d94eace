// Whole passes over a dataset.
#ifndef TEXTMILL_SRC_BATCH_INGEST_H_
#define TEXTMILL_SRC_BATCH_INGEST_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "batch/labeler.h"
#include "batch/row_encoder.h"
#include "batch/row_store.h"
#include "batch/selection.h"

namespace textmill {

struct ScanResult {
  Labeler labeler;  // Done learning.
  int64_t rows;     // Those that are not skipped.
  Strings first_bad_rows;
};

// Counts the rows and learns the labels, without tokenizing.
absl::StatusOr<ScanResult> Scan(const Dataset& dataset, const RowOptions& options, Labeler labeler,
                                RowFilter filter, const Monitor& monitor, RowsHash* hash = nullptr);

struct IngestResult {
  LabelSpace labels;
  std::vector<RowNumber> sample;  // For SelectRows().
  Batch counters;
  Strings first_bad_rows;
  Progress progress;
};

// Tokenizes the rows that `rule` may select into `store`, in file order, with their final labels.
// `after_write` runs each time the store has grown.
absl::StatusOr<IngestResult> Ingest(const Dataset& dataset, const RowOptions& options,
                                    const SelectionRule& rule, const RowEncoder& encoder,
                                    const Monitor& monitor, RowStore& store,
                                    absl::FunctionRef<void()> after_write,
                                    RowsHash* hash = nullptr);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_INGEST_H_
