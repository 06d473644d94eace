#include "batch/prefetch.h"

#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "batch/pipeline.h"
#include "core/status.h"
#include "core/thread_pool.h"

namespace textmill {
namespace {

using MaybeBatch = absl::StatusOr<std::optional<Batch>>;

// Makes the batches from `first` on, until it meets the end or an error.
class Producer {
 public:
  Producer(Steps& steps, int64_t first, size_t depth)
      : steps_(steps), ready_(depth), taken_(first), made_(first), thread_([this] { Work(); }) {}

  ~Producer() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    changed_.notify_all();
    thread_.join();
  }

  int64_t next_step() const { return taken_; }
  bool ended() const { return ended_; }

  MaybeBatch Take(const Monitor& monitor) {
    std::unique_lock lock(mutex_);
    do {
      const Progress progress = progress_;
      lock.unlock();
      TEXTMILL_RETURN_IF_ERROR(Report(monitor, progress));
      lock.lock();
    } while (!changed_.wait_for(lock, std::chrono::milliseconds(20),
                                [&] { return made_ > taken_ || finished_; }));
    if (made_ == taken_) {
      ended_ = true;
      if (exception_) std::rethrow_exception(exception_);
      if (!error_.ok()) return error_;
      return std::nullopt;
    }
    Batch batch = std::move(ready_[taken_++ % ready_.size()]);
    lock.unlock();
    changed_.notify_all();
    return batch;
  }

 private:
  void Work() {
    LeaveSignalsToTheHost();
    try {
      error_ = MakeAll();
    } catch (...) {
      exception_ = std::current_exception();
    }
    const std::lock_guard lock(mutex_);
    finished_ = true;
    changed_.notify_all();
  }

  absl::Status MakeAll() {
    const Monitor monitor = [this](const Progress& progress) {
      const std::lock_guard lock(mutex_);
      progress_ = progress;
      return !stopping_;
    };
    while (true) {
      TEXTMILL_ASSIGN_OR_RETURN(std::optional<Batch> batch, steps_.At(made_, monitor));
      if (!batch) return absl::OkStatus();
      std::unique_lock lock(mutex_);
      ready_[made_++ % ready_.size()] = *std::move(batch);
      changed_.notify_all();
      changed_.wait(lock, [&] { return stopping_ || made_ - taken_ < std::ssize(ready_); });
      if (stopping_) return absl::OkStatus();
    }
  }

  Steps& steps_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Batch> ready_;  // A ring.
  int64_t taken_;
  int64_t made_;
  Progress progress_;
  bool stopping_ = false;
  bool finished_ = false;
  absl::Status error_;  // This and the next are read once finished_ is set.
  std::exception_ptr exception_;
  bool ended_ = false;  // Take() has passed on the end or the error.
  std::thread thread_;
};

class PrefetchedSteps final : public Steps {
 public:
  PrefetchedSteps(std::unique_ptr<Steps> steps, size_t depth)
      : count_(steps->count()), depth_(depth), steps_(std::move(steps)) {}

  ~PrefetchedSteps() override {
    if (!LostItsThread()) return;
    // Both may be halfway through a step, and hold locks that nobody will release.
    [[maybe_unused]] const void* const abandoned[] = {producer_.release(), steps_.release()};
  }

  std::optional<int64_t> count() const override { return count_; }

  MaybeBatch At(int64_t step, const Monitor& monitor) override {
    if (LostItsThread()) {
      return absl::FailedPreconditionError(
          "this epoch was prefetching when the process forked; start or resume another");
    }
    // A stream's batches cannot be made twice, so its producer keeps running.
    while (!count_ && producer_ && !producer_->ended() && producer_->next_step() < step) {
      TEXTMILL_RETURN_IF_ERROR(producer_->Take(monitor).status());
    }
    if (!producer_ || producer_->ended() || producer_->next_step() != step) {
      producer_.reset();
      process_ = getpid();
      try {
        producer_ = std::make_unique<Producer>(*steps_, step, depth_);
      } catch (const std::system_error&) {  // The system allows no more threads.
        return steps_->At(step, monitor);
      }
    }
    return producer_->Take(monitor);
  }

 private:
  bool LostItsThread() const { return producer_ && process_ != getpid(); }

  const std::optional<int64_t> count_;
  const size_t depth_;
  pid_t process_ = 0;
  std::unique_ptr<Steps> steps_;
  std::unique_ptr<Producer> producer_;
};

}  // namespace

std::unique_ptr<Steps> Prefetched(std::unique_ptr<Steps> steps, size_t depth) {
  return std::make_unique<PrefetchedSteps>(std::move(steps), depth);
}

}  // namespace textmill
