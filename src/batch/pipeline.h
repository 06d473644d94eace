#ifndef TEXTMILL_SRC_BATCH_PIPELINE_H_
#define TEXTMILL_SRC_BATCH_PIPELINE_H_

#include <cstddef>
#include <functional>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "textmill/batch.h"
#include "textmill/monitor.h"

namespace textmill {

using BatchJob = std::function<absl::StatusOr<Batch>()>;

// Runs jobs side by side and passes on their results in order, with few of them held at a time.
//
// `take` gives the next job, or an empty one at the end. It runs on one thread at a time, and so
// does `give`, but the two overlap each other and the jobs. `check` runs on the caller's thread
// before each job that it takes. The first error in the jobs' order ends the run, after all that
// came before it has been given.
absl::Status RunPipeline(size_t threads, absl::FunctionRef<absl::Status()> check,
                         absl::FunctionRef<absl::StatusOr<BatchJob>()> take,
                         absl::FunctionRef<absl::Status(const Batch&)> give);

// Cancelled if the monitor says to stop.
absl::Status Report(const Monitor& monitor, const Progress& progress);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_PIPELINE_H_
