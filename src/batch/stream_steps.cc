#include "batch/stream_steps.h"

#include <algorithm>

#include "batch/pipeline.h"
#include "core/status.h"

namespace textmill {

absl::StatusOr<std::optional<Batch>> StreamSteps::At(int64_t step, const Monitor& monitor) {
  while (true) {
    absl::StatusOr<std::optional<Batch>> batch = Next(monitor);
    if (!batch.ok() || !batch->has_value() || next_step_++ == step) return batch;
  }
}

absl::StatusOr<std::optional<Batch>> StreamSteps::Next(const Monitor& monitor) {
  // An exception left the last step half done, and going on would lose rows without a word.
  if (in_step_)
    return absl::ResourceExhaustedError("the epoch ran out of memory; resume from its state");
  // Looking one row ahead lets the last batch count the rows that are skipped after it.
  const int64_t needed = batch_size_ + (source_.options().bad_rows == BadRows::kSkip ? 1 : 0);
  while (rows_held_ < needed && !ended_) {
    TEXTMILL_RETURN_IF_ERROR(Report(monitor, source_.progress()));
    in_step_ = true;
    ReadMore();
    in_step_ = false;
  }
  if (rows_held_ < batch_size_) TEXTMILL_RETURN_IF_ERROR(error_);
  if (rows_held_ == 0) return std::nullopt;
  in_step_ = true;
  absl::StatusOr<std::optional<Batch>> batch = TakeBatch();
  if (!batch.ok()) {
    error_ = batch.status();
    ended_ = true;
    rows_held_ = 0;
  }
  in_step_ = false;
  return batch;
}

void StreamSteps::ReadMore() {
  // Threads idle at the end of each round, so a round has several runs for each.
  constexpr size_t kRunsPerThread = 4;
  const size_t runs = encoder_.threads() == 1 ? 1 : kRunsPerThread * encoder_.threads();
  const auto hold = [&](const Batch& rows) {
    runs_.push_back({RowStore::Viewing(rows)});
    AddCounters(rows, runs_.back().counters);
    rows_held_ += static_cast<int64_t>(rows.rows());
    return absl::OkStatus();
  };
  const absl::StatusOr<bool> ended = encoder_.Run(source_, {}, hold, runs);
  error_ = ended.status();
  ended_ = ended.value_or(true);
}

absl::StatusOr<Batch> StreamSteps::TakeBatch() {
  RowGatherer gatherer(encoder_.layout());
  Batch counters;
  int64_t missing = batch_size_;
  while (!runs_.empty() && (missing > 0 || runs_.front().store.rows() == 0)) {
    Run& run = runs_.front();
    if (run.rows_served == 0) AddCounters(run.counters, counters);
    const RowRange range{run.rows_served, std::min(run.store.rows(), run.rows_served + missing)};
    TEXTMILL_RETURN_IF_ERROR(gatherer.Add(run.store, {&range, 1}));
    missing -= range.end - range.begin;
    run.rows_served = range.end;
    if (range.end == run.store.rows()) runs_.pop_front();
  }
  rows_held_ -= batch_size_ - missing;
  TEXTMILL_ASSIGN_OR_RETURN(Batch batch, collate_(std::move(gatherer).Finish()));
  AddCounters(counters, batch);
  return batch;
}

}  // namespace textmill
