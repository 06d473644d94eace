#include "core/thread_pool.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <exception>
#include <memory>
#include <mutex>
#include <span>
#include <system_error>
#include <thread>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "core/status.h"
#include "textmill/buffer.h"

namespace textmill {
namespace {

// Between cores, a cache line takes as long as 100 bytes take to encode, so what different threads
// write is kept apart.
constexpr size_t kCacheLinePair = 128;

// Where threads wait for atomics to change.
class alignas(kCacheLinePair) Bell {
 public:
  // Waking a sleeping thread takes about as long as a small batch, so waiters poll for a moment
  // first. They soon yield between polls, in case there are more threads than cores.
  void WaitUntil(absl::FunctionRef<bool()> ready) {
    using std::chrono::microseconds;
    const auto start = std::chrono::steady_clock::now();
    while (!ready()) {
      const auto waited = std::chrono::steady_clock::now() - start;
      if (waited > microseconds(200)) return Sleep(ready);
      if (waited > microseconds(15)) std::this_thread::yield();
    }
  }

  // To be called after a change.
  void Ring(size_t waiters = SIZE_MAX) {
    if (sleepers_ == 0) return;
    mutex_.lock();
    mutex_.unlock();
    if (waiters >= sleepers_) return changed_.notify_all();
    for (; waiters != 0; --waiters) changed_.notify_one();
  }

  void Sleep(absl::FunctionRef<bool()> ready) {
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, ready);
    --sleepers_;
  }

 private:
  std::atomic<size_t> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

// One call. It lives on the caller's stack.
class Job {
 public:
  Job(size_t threads, size_t runs, size_t count,
      absl::FunctionRef<absl::Status(size_t, size_t)> task,
      const std::optional<Gathering>& gathering, Bell& progress)
      : threads_(threads), task_(task), gathering_(gathering), progress_(progress), runs_(runs) {
    for (size_t run = 0; run < runs; ++run) {
      runs_[run].next.store(count * run / runs, std::memory_order_relaxed);
      runs_[run].end = count * (run + 1) / runs;
    }
  }

  size_t threads() const { return threads_; }
  int callers_core() const { return callers_core_; }

  // `close` lets no more helpers in, and tells how many came.
  absl::Status Lead(absl::FunctionRef<size_t()> close) {
    const Indices done = Work(0);
    const size_t helpers = close();
    if (gathering_) {
      progress_.WaitUntil([&] { return helpers_waiting_ == helpers; });
      if (!failed()) Try(0, gathering_->prepare);
      prepared_ = true;
      progress_.Ring();
      Finish(done);
    }
    progress_.WaitUntil([&] { return helpers_gone_ == helpers; });
    if (exception_) std::rethrow_exception(exception_);
    return status_;
  }

  void Help(size_t worker) {
    const Indices done = Work(worker);
    if (gathering_) {
      ++helpers_waiting_;
      progress_.Ring();
      if (!done.empty()) progress_.WaitUntil([&] { return prepared_.load(); });
      Finish(done);
    }
    Bell& progress = progress_;
    ++helpers_gone_;  // The job may be gone after this.
    progress.Ring();
  }

 private:
  using Indices = Buffer<size_t>;

  struct alignas(kCacheLinePair) Run {
    std::atomic<size_t> next;
    size_t end;
  };

  bool failed() const { return failed_index_ != SIZE_MAX; }

  Indices Work(size_t worker) {
    Indices done;
    for (size_t turn = worker; turn < worker + runs_.size(); ++turn) {
      Run& run = runs_[turn % runs_.size()];
      while (run.next < run.end) {
        const size_t index = run.next++;
        if (index >= std::min<size_t>(run.end, failed_index_)) break;
        Try(index, [&] {
          if (gathering_) done.push_back(index);
          if (absl::Status status = task_(index, worker); !status.ok()) {
            Fail(index, std::move(status), nullptr);
          }
        });
      }
    }
    return done;
  }

  void Finish(const Indices& done) {
    for (const size_t index : done) {
      if (!failed()) Try(index, [&] { gathering_->finish(index); });
    }
  }

  template <class Step>
  void Try(size_t index, const Step& step) {
    try {
      step();
    } catch (...) {
      Fail(index, absl::OkStatus(), std::current_exception());
    }
  }

  void Fail(size_t index, absl::Status status, std::exception_ptr exception) {
    const std::lock_guard lock(failure_mutex_);
    if (index > failed_index_) return;
    failed_index_ = index;
    status_ = std::move(status);
    exception_ = std::move(exception);
  }

  const size_t threads_;
  const int callers_core_ = sched_getcpu();
  const absl::FunctionRef<absl::Status(size_t, size_t)> task_;
  const std::optional<Gathering> gathering_;
  Bell& progress_;
  std::vector<Run> runs_;
  std::atomic<size_t> failed_index_ = SIZE_MAX;

  alignas(kCacheLinePair) std::atomic<size_t> helpers_waiting_ = 0;
  std::atomic<bool> prepared_ = false;
  std::atomic<size_t> helpers_gone_ = 0;

  alignas(kCacheLinePair) std::mutex failure_mutex_;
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
    if (pool != nullptr) return *pool;
    auto fresh = std::make_unique<Pool>();
    if (pthread_atfork(nullptr, nullptr, [] { current = nullptr; }) != 0) throw std::bad_alloc();
    return current.compare_exchange_strong(pool, fresh.get()) ? *fresh.release() : *pool;
  }

  Bell& progress() { return progress_; }

  absl::Status Run(Job& job) {
    const size_t seats = job.threads() - 1;
    StartThreads(seats);
    Post* const post = FreePostFor(job);
    if (post == nullptr) return job.Lead([] { return size_t{0}; });
    post->free_seats = seats;
    posted_.Ring(seats);
    const absl::Cleanup take_down = [&] { post->job.store(nullptr, std::memory_order_release); };
    return job.Lead(
        [&] { return seats - (post->free_seats == 0 ? 0 : post->free_seats.exchange(0)); });
  }

 private:
  // The job stays up until all who took a seat are gone.
  struct alignas(kCacheLinePair) Post {
    std::atomic<Job*> job = nullptr;
    std::atomic<size_t> free_seats = 0;
  };

  void StartThreads(size_t wanted) {
    if (threads_ >= wanted) return;
    const std::lock_guard lock(starting_);
    try {
      for (; threads_ < wanted; ++threads_) std::thread([this] { Serve(); }).detach();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
      // The system allows no more threads. The job gets done by those there are.
    }
    std::this_thread::yield();  // One that was put on this core can then go to sleep.
  }

  Post* FreePostFor(Job& job) {
    for (size_t index = 0; index < posts_.size(); ++index) {
      Job* none = nullptr;
      if (!posts_[index].job.compare_exchange_strong(none, &job)) continue;
      for (size_t used = posts_used_; used <= index; used = posts_used_) {
        posts_used_.compare_exchange_weak(used, index + 1);
      }
      return &posts_[index];
    }
    return nullptr;
  }

  void Serve() {
    LeaveSignalsToTheHost();
    Job* job = nullptr;
    size_t seat = 0;
    const auto take_seat = [&] {
      for (Post& post : std::span(posts_).first(posts_used_)) {
        for (seat = post.free_seats; seat != 0;) {
          if (!post.free_seats.compare_exchange_weak(seat, seat - 1)) continue;
          job = post.job;
          return true;
        }
      }
      return false;
    };
    // A thread that polls on its caller's core is left there, but one that wakes gets an idle core.
    for (bool own_core = false;;) {
      own_core ? posted_.WaitUntil(take_seat) : posted_.Sleep(take_seat);
      own_core = sched_getcpu() != job->callers_core();
      job->Help(job->threads() - seat);
    }
  }

  std::array<Post, 64> posts_;  // Further callers at one time work alone.
  Bell posted_;
  Bell progress_;
  std::atomic<size_t> posts_used_ = 0;
  std::atomic<size_t> threads_ = 0;
  std::mutex starting_;
};

absl::Status RunTasks(size_t threads, bool in_order, size_t count,
                      absl::FunctionRef<absl::Status(size_t, size_t)> task,
                      const std::optional<Gathering>& gathering) {
  threads = std::min(threads, count);
  if (threads <= 1) {
    for (size_t index = 0; index < count; ++index) TEXTMILL_RETURN_IF_ERROR(task(index, 0));
    if (gathering) gathering->prepare();
    for (size_t index = 0; gathering && index < count; ++index) gathering->finish(index);
    return absl::OkStatus();
  }
  Pool& pool = Pool::OfThisProcess();
  Job job(threads, in_order ? 1 : threads, count, task, gathering, pool.progress());
  return pool.Run(job);
}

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
  return RunTasks(threads, /*in_order=*/true, count, task, std::nullopt);
}

absl::Status ParallelRuns(size_t threads, size_t count,
                          absl::FunctionRef<absl::Status(size_t, size_t)> task,
                          const std::optional<Gathering>& gathering) {
  return RunTasks(threads, /*in_order=*/false, count, task, gathering);
}

}  // namespace textmill
