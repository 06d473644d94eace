#ifndef TEXTMILL_SRC_BATCH_STORED_EPOCH_H_
#define TEXTMILL_SRC_BATCH_STORED_EPOCH_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "batch/pipeline.h"
#include "batch/row_encoder.h"
#include "core/status.h"
#include "textmill/loader.h"
#include "textmill/sampler.h"

namespace textmill {

// Serves the batches that a Sampler names.
class StoredEpoch final : public Epoch {
 public:
  using Fetch = std::function<absl::StatusOr<Batch>(std::span<const RowRange> rows)>;

  // The first batch gets `counters`, which tell what happened as the rows were stored.
  StoredEpoch(Sampler sampler, Fetch fetch, Batch counters)
      : sampler_(std::move(sampler)), fetch_(std::move(fetch)), counters_(std::move(counters)) {}

  absl::StatusOr<std::optional<Batch>> Next(const Monitor& monitor) override {
    if (batches_served_ == sampler_.batches()) return std::nullopt;
    TEXTMILL_RETURN_IF_ERROR(Report(monitor, {.rows = rows_served_}));
    TEXTMILL_ASSIGN_OR_RETURN(Batch batch, fetch_(sampler_.RowsOf(batches_served_)));
    if (batches_served_ == 0) AddCounters(counters_, batch);
    ++batches_served_;
    rows_served_ += static_cast<int64_t>(batch.rows());
    return batch;
  }

 private:
  Sampler sampler_;
  Fetch fetch_;
  Batch counters_;
  size_t batches_served_ = 0;
  int64_t rows_served_ = 0;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_STORED_EPOCH_H_
