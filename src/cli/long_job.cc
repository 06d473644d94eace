#include "cli/long_job.h"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <iterator>

#include "core/status.h"

namespace textmill::cli {
namespace {

constexpr int kStopSignals[] = {SIGINT, SIGTERM, SIGHUP};
std::atomic<int> caught_signal;

// A job that waits on an idle pipe or a terminal never asks its monitor. So such descriptors become
// the writing end of a pipe, and the read fails when it is tried again.
void FailWaitingReads() {
  constexpr int kDescriptorsChecked = 64;
  int ends[2];
  if (pipe(ends) != 0) return;
  for (int descriptor = STDERR_FILENO + 1; descriptor < kDescriptorsChecked; ++descriptor) {
    struct stat facts{};
    if (fstat(descriptor, &facts) != 0 || S_ISREG(facts.st_mode) || S_ISDIR(facts.st_mode))
      continue;
    if (descriptor != ends[0]) dup2(ends[1], descriptor);
  }
}

void OnStopSignal(int number) {
  const int saved_errno = errno;
  if (caught_signal.exchange(number) == 0) FailWaitingReads();
  errno = saved_errno;
}

// Holds the stop signals back while it lives. Those that are ignored, as under nohup, stay so.
class DeferredSignals {
 public:
  DeferredSignals() {
    struct sigaction action{};
    action.sa_handler = OnStopSignal;
    for (size_t index = 0; index < std::size(kStopSignals); ++index) {
      sigaction(kStopSignals[index], nullptr, &before_[index]);
      if (before_[index].sa_handler != SIG_IGN) sigaction(kStopSignals[index], &action, nullptr);
    }
  }
  DeferredSignals(const DeferredSignals&) = delete;
  ~DeferredSignals() {
    for (size_t index = 0; index < std::size(kStopSignals); ++index) {
      sigaction(kStopSignals[index], &before_[index], nullptr);
    }
    if (const int number = caught_signal; number != 0) {
      std::signal(number, SIG_DFL);
      std::raise(number);
    }
  }

 private:
  struct sigaction before_[std::size(kStopSignals)];
};

// One line on standard error, if that is a terminal, rewritten in place and erased at the end.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_) std::fputs("\r\033[K", stderr);
  }

  void Show(const Progress& progress) {
    if (!on_terminal_ || Clock::now() < next_) return;
    next_ = Clock::now() + std::chrono::milliseconds(100);
    std::string line = Concat('\r', progress.rows, " rows, ", progress.bytes / 1'000'000, " MB");
    if (progress.total_bytes > 0) {
      line += Concat(", ", 100 * progress.bytes / progress.total_bytes, '%');
    }
    std::fprintf(stderr, "%s\033[K", line.c_str());
    shown_ = true;
  }

 private:
  using Clock = std::chrono::steady_clock;

  const bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
  Clock::time_point next_;
};

}  // namespace

absl::Status RunLongJob(absl::FunctionRef<absl::Status(const Monitor&)> job) {
  const DeferredSignals signals;
  ProgressLine line;
  return job([&](const Progress& progress) {
    line.Show(progress);
    return caught_signal == 0;
  });
}

}  // namespace textmill::cli
