#ifndef TEXTMILL_SRC_CORE_THREAD_POOL_H_
#define TEXTMILL_SRC_CORE_THREAD_POOL_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace textmill {

// Blocks the signals that are not faults, on a thread that the library has started.
void LeaveSignalsToTheHost();

// The cores that this process may run on.
size_t CoreCount();

// The value of a `threads` option, with 0 resolved.
inline size_t ThreadCount(int64_t option) { return option == 0 ? CoreCount() : option; }

// Runs `task(index, worker)` for each index below `count`, on up to `threads` threads. The caller
// takes part as worker 0, and `worker` is below `threads`. Tasks start in order and must not wait
// for later ones, since other threads may be busy or fail to start.
//
// After a failure no more tasks start, and the result is that of the lowest failed index, so it
// does not depend on timing. An exception from a task is rethrown here.
absl::Status ParallelFor(size_t threads, size_t count,
                         absl::FunctionRef<absl::Status(size_t index, size_t worker)> task);

// How the results of tasks are put together, if all succeed. The caller runs `prepare`, and then
// each thread runs `finish` for the tasks that it did, whose results are in its core's cache.
struct Gathering {
  absl::FunctionRef<void()> prepare;
  absl::FunctionRef<void(size_t index)> finish;
};

// As ParallelFor(), but tasks do not start in order. They are split into one run for each thread,
// which takes from the others once its own is done. Threads then seldom touch the same memory.
// After a failure, the tasks before it are still done.
absl::Status ParallelRuns(size_t threads, size_t count,
                          absl::FunctionRef<absl::Status(size_t index, size_t worker)> task,
                          const std::optional<Gathering>& gathering = std::nullopt);

}  // namespace textmill

#endif  // TEXTMILL_SRC_CORE_THREAD_POOL_H_
