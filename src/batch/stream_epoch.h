#ifndef TEXTMILL_SRC_BATCH_STREAM_EPOCH_H_
#define TEXTMILL_SRC_BATCH_STREAM_EPOCH_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <utility>

#include "batch/row_encoder.h"
#include "batch/row_store.h"
#include "textmill/loader.h"

namespace textmill {

// Turns the rows of a Layout into the batch that is served.
using Collate = std::function<absl::StatusOr<Batch>(const Batch& rows)>;

// Serves the rows of a source as they come, holding only a few runs of them.
class StreamEpoch final : public Epoch {
 public:
  StreamEpoch(RowSource source, RowEncoder encoder, size_t batch_size, Collate collate)
      : source_(std::move(source)),
        encoder_(std::move(encoder)),
        batch_size_(static_cast<int64_t>(batch_size)),
        collate_(std::move(collate)) {}

  absl::StatusOr<std::optional<Batch>> Next(const Monitor& monitor) override;

 private:
  struct Run {
    RowStore store;
    Batch counters;  // They go to the first batch that reaches the run.
    int64_t rows_served = 0;
  };

  void ReadMore();
  absl::StatusOr<Batch> TakeBatch();

  RowSource source_;
  RowEncoder encoder_;
  int64_t batch_size_;
  Collate collate_;
  std::deque<Run> runs_;
  int64_t rows_held_ = 0;
  bool ended_ = false;
  absl::Status error_;  // Comes after the whole batches among the rows held.
  bool in_step_ = false;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_STREAM_EPOCH_H_
