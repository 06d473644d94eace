#ifndef TEXTMILL_SRC_BATCH_TASK_STEPS_H_
#define TEXTMILL_SRC_BATCH_TASK_STEPS_H_

#include <memory>
#include <optional>
#include <utility>

#include "batch/layout.h"
#include "batch/pipeline.h"
#include "batch/shard.h"
#include "batch/steps.h"
#include "core/status.h"
#include "textmill/task.h"

namespace textmill {

// Collates the rows that a Shard names.
class TaskSteps final : public Steps {
 public:
  TaskSteps(std::shared_ptr<const Task> task, Shard shard, int64_t epoch)
      : task_(std::move(task)), shard_(std::move(shard)), epoch_(epoch) {}

  std::optional<int64_t> count() const override { return shard_.steps(); }

  absl::StatusOr<std::optional<Batch>> At(int64_t number, const Monitor& monitor) override {
    if (number >= shard_.steps()) return std::nullopt;
    TEXTMILL_RETURN_IF_ERROR(Report(monitor, {.rows = rows_served_}));
    const Shard::Step step = shard_.At(number);
    TEXTMILL_ASSIGN_OR_RETURN(Batch batch, task_->Collate(step.rows, epoch_));
    if (step.opens_epoch) AddCounters(task_->Counters(), batch);
    if (step.rows_repeated != 0) batch.Count("rows_repeated", step.rows_repeated);
    if (step.rows_dropped != 0) batch.Count("rows_dropped", step.rows_dropped);
    rows_served_ += static_cast<int64_t>(batch.rows());
    return batch;
  }

 private:
  std::shared_ptr<const Task> task_;
  Shard shard_;
  int64_t epoch_;
  int64_t rows_served_ = 0;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_TASK_STEPS_H_
