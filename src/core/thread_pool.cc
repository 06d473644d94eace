#include "core/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <exception>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "core/status.h"

namespace textmill {
namespace {

// Waking a sleeping thread takes about as long as a small batch, so waiters poll for a moment
// first.
template <class Condition>
void PollBriefly(Condition ready) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (!ready() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
}

// One ParallelFor() call. It lives on the caller's stack.
class Job {
 public:
  Job(size_t threads, size_t count, absl::FunctionRef<absl::Status(size_t, size_t)> task)
      : seats(threads - 1), count_(count), task_(task), failed_index_(count) {}

  void Work(size_t worker) {
    for (size_t index = next_++; index < count_; index = next_++) {
      try {
        if (absl::Status status = task_(index, worker); !status.ok()) {
          Fail(index, std::move(status), nullptr);
        }
      } catch (...) {
        Fail(index, absl::OkStatus(), std::current_exception());
      }
    }
  }

  absl::Status Result() const {
    if (exception_) std::rethrow_exception(exception_);
    return status_;
  }

  // Changed under the pool's mutex.
  const size_t seats;
  size_t seats_taken = 0;
  std::atomic<size_t> helpers_working = 0;

 private:
  void Fail(size_t index, absl::Status status, std::exception_ptr exception) {
    next_ = count_;
    const std::lock_guard lock(failure_mutex_);
    if (index > failed_index_) return;
    failed_index_ = index;
    status_ = std::move(status);
    exception_ = std::move(exception);
  }

  const size_t count_;
  const absl::FunctionRef<absl::Status(size_t, size_t)> task_;
  std::atomic<size_t> next_ = 0;
  std::mutex failure_mutex_;
  size_t failed_index_;
  absl::Status status_;
  std::exception_ptr exception_;
};

// Never destroyed, so that exit need not wait for its threads.
class Pool {
 public:
  // A forked child has none of its parent's threads, and may have inherited a held lock, so it
  // leaves that pool untouched and starts its own.
  static Pool& OfThisProcess() {
    static std::atomic<Pool*> current;
    Pool* pool = current;
    while (pool == nullptr || pool->process_ != getpid()) {
      auto fresh = std::make_unique<Pool>();
      if (current.compare_exchange_strong(pool, fresh.get())) return *fresh.release();
    }
    return *pool;
  }

  void Run(Job& job) {
    std::unique_lock lock(mutex_);
    StartThreads(job.seats);
    open_jobs_.push_back(&job);
    has_open_jobs_ = true;
    lock.unlock();
    for (size_t seat = 0; seat < job.seats; ++seat) job_opened_.notify_one();

    job.Work(0);

    lock.lock();
    Close(job);
    lock.unlock();
    const auto finished = [&] { return job.helpers_working == 0; };
    PollBriefly(finished);
    if (finished()) return;
    lock.lock();
    helper_left_.wait(lock, finished);
  }

 private:
  void StartThreads(size_t wanted) {
    try {
      for (; threads_ < wanted; ++threads_) std::thread([this] { Serve(); }).detach();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
      // The system allows no more threads. The job gets done by those there are.
    }
  }

  void Close(Job& job) {
    std::erase(open_jobs_, &job);
    has_open_jobs_ = !open_jobs_.empty();
  }

  void Serve() {
    LeaveSignalsToTheHost();
    while (true) {
      PollBriefly([&] { return has_open_jobs_.load(); });
      std::unique_lock lock(mutex_);
      job_opened_.wait(lock, [&] { return !open_jobs_.empty(); });
      Job& job = *open_jobs_.front();
      const size_t worker = ++job.seats_taken;
      if (worker == job.seats) Close(job);
      ++job.helpers_working;
      lock.unlock();

      job.Work(worker);

      lock.lock();
      --job.helpers_working;  // The job may be gone after this.
      helper_left_.notify_all();
    }
  }

  const pid_t process_ = getpid();
  std::mutex mutex_;
  std::condition_variable job_opened_;
  std::condition_variable helper_left_;
  std::vector<Job*> open_jobs_;
  std::atomic<bool> has_open_jobs_ = false;
  size_t threads_ = 0;
};

}  // namespace

void LeaveSignalsToTheHost() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF}) sigdelset(&signals, fault);
  pthread_sigmask(SIG_SETMASK, &signals, nullptr);
}

size_t CoreCount() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());  // More cores than a cpu_set_t holds.
}

absl::Status ParallelFor(size_t threads, size_t count,
                         absl::FunctionRef<absl::Status(size_t, size_t)> task) {
  threads = std::min(threads, count);
  if (threads <= 1) {
    for (size_t index = 0; index < count; ++index) TEXTMILL_RETURN_IF_ERROR(task(index, 0));
    return absl::OkStatus();
  }
  Job job(threads, count, task);
  Pool::OfThisProcess().Run(job);
  return job.Result();
}

}  // namespace textmill
