#ifndef TEXTMILL_SRC_BATCH_STREAM_STEPS_H_
#define TEXTMILL_SRC_BATCH_STREAM_STEPS_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <utility>

#include "batch/row_encoder.h"
#include "batch/row_store.h"
#include "batch/steps.h"

namespace textmill {

// Turns the rows of a Layout into the batch that is served.
using Collate = std::function<absl::StatusOr<Batch>(const Batch& rows)>;

// Serves the rows of a source as they come, holding only a few runs of them.
class StreamSteps final : public Steps {
 public:
  // Step 0 is the batch numbered `first_batch`.
  StreamSteps(RowSource source, RowEncoder encoder, int64_t batch_size, int64_t first_batch,
              Collate collate)
      : source_(std::move(source)),
        encoder_(std::move(encoder)),
        batch_size_(batch_size),
        next_step_(-first_batch),
        collate_(std::move(collate)) {}

  std::optional<int64_t> count() const override { return std::nullopt; }
  absl::StatusOr<std::optional<Batch>> At(int64_t step, const Monitor& monitor) override;

 private:
  struct Run {
    RowStore store;
    Batch counters;  // They go to the first batch that reaches the run.
    int64_t rows_served = 0;
  };

  absl::StatusOr<std::optional<Batch>> Next(const Monitor& monitor);
  void ReadMore();
  absl::StatusOr<Batch> TakeBatch();

  RowSource source_;
  RowEncoder encoder_;
  int64_t batch_size_;
  int64_t next_step_;
  Collate collate_;
  std::deque<Run> runs_;
  int64_t rows_held_ = 0;
  bool ended_ = false;
  absl::Status error_;  // Comes after the whole batches among the rows held.
  bool in_step_ = false;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_STREAM_STEPS_H_
