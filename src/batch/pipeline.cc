#include "batch/pipeline.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/status.h"
#include "core/thread_pool.h"

namespace textmill {
namespace {

class Pipeline {
 public:
  Pipeline(size_t most_held, absl::FunctionRef<absl::StatusOr<BatchJob>()> take,
           absl::FunctionRef<absl::Status(const Batch&)> give)
      : most_held_(most_held), take_(take), give_(give) {}

  // Takes and runs one job. False when there are no more.
  absl::StatusOr<bool> Step() {
    std::unique_lock taking(take_mutex_);
    if (ended_ || !WaitForRoom()) return false;
    absl::StatusOr<BatchJob> job = take_();
    ended_ = !job.ok() || !*job;
    if (job.ok() && !*job) return false;
    const size_t ticket = taken_++;
    taking.unlock();

    absl::StatusOr<Batch> result = job.ok() ? std::exchange(*job, nullptr)() : job.status();
    TEXTMILL_RETURN_IF_ERROR(Deliver(ticket, std::move(result)));
    return true;
  }

  void Stop() {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
    room_made_.notify_all();
  }

 private:
  bool WaitForRoom() {
    std::unique_lock lock(mutex_);
    room_made_.wait(lock, [&] { return stopped_ || taken_ < given_ + most_held_; });
    return !stopped_;
  }

  // A result that is early is left for the thread that brings the one before it.
  absl::Status Deliver(size_t ticket, absl::StatusOr<Batch> result) {
    std::unique_lock lock(mutex_);
    finished_.emplace(ticket, std::move(result));
    while (const auto next = finished_.extract(given_)) {
      lock.unlock();
      TEXTMILL_RETURN_IF_ERROR(next.mapped().ok() ? give_(*next.mapped()) : next.mapped().status());
      lock.lock();
      ++given_;
      room_made_.notify_all();
    }
    return absl::OkStatus();
  }

  const size_t most_held_;
  const absl::FunctionRef<absl::StatusOr<BatchJob>()> take_;
  const absl::FunctionRef<absl::Status(const Batch&)> give_;

  std::mutex take_mutex_;
  size_t taken_ = 0;
  bool ended_ = false;

  std::mutex mutex_;
  std::condition_variable room_made_;
  std::map<size_t, absl::StatusOr<Batch>> finished_;
  size_t given_ = 0;
  bool stopped_ = false;
};

}  // namespace

absl::Status RunPipeline(size_t threads, absl::FunctionRef<absl::Status()> check,
                         absl::FunctionRef<absl::StatusOr<BatchJob>()> take,
                         absl::FunctionRef<absl::Status(const Batch&)> give) {
  Pipeline pipeline(2 * threads, take, give);
  return ParallelFor(threads, threads, [&](size_t, size_t worker) -> absl::Status {
    // Also after an error or an exception, no other thread may be left waiting for this one.
    const absl::Cleanup stopper = [&] { pipeline.Stop(); };
    for (bool more = true; more;) {
      if (worker == 0) TEXTMILL_RETURN_IF_ERROR(check());
      TEXTMILL_ASSIGN_OR_RETURN(more, pipeline.Step());
    }
    return absl::OkStatus();
  });
}

absl::Status Report(const Monitor& monitor, const Progress& progress) {
  return !monitor || monitor(progress) ? absl::OkStatus() : Interrupted();
}

}  // namespace textmill
