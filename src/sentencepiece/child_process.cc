#include "sentencepiece/child_process.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "core/file.h"
#include "core/status.h"

namespace textmill::sentencepiece {
namespace {

using Work = absl::FunctionRef<absl::StatusOr<std::string>()>;

// A result is this plus its status code, written last, and then the value or the message. An exit
// status would be lost in a host that reaps its children itself.
constexpr char kFinished = 'A';

absl::StatusOr<File> MemoryFile() {
  const int descriptor = memfd_create("textmill", MFD_CLOEXEC);
  if (descriptor < 0) return SystemError(errno, "memory for training");
  const absl::Cleanup closer = [&] { close(descriptor); };
  return File::Duplicate(descriptor, "memory for training");
}

absl::StatusOr<std::string> ContentOf(const File& file) {
  std::string content(file.RegularSize().value_or(0), '\0');
  TEXTMILL_RETURN_IF_ERROR(file.ReadAt(0, content));
  return content;
}

// The first is the core that it is on, so that several children spread out.
void KeepToCores(size_t count) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) != 0) return;
  const int first = std::max(sched_getcpu(), 0);
  for (int step = 0; step < CPU_SETSIZE; ++step) {
    const int core = (first + step) % CPU_SETSIZE;
    if (count == 0) CPU_CLR(core, &cores);
    if (CPU_ISSET(core, &cores)) --count;
  }
  sched_setaffinity(0, sizeof(cores), &cores);
}

absl::Status SendResult(const absl::StatusOr<std::string>& result) {
  TEXTMILL_ASSIGN_OR_RETURN(const File file, File::Duplicate(STDIN_FILENO, "the result"));
  TEXTMILL_RETURN_IF_ERROR(file.WriteAt(1, result.ok() ? *result : MessageOf(result.status())));
  const auto code = static_cast<char>(kFinished + result.status().raw_code());
  return file.WriteAt(0, {&code, 1});
}

// Signals are blocked, and none of the host's handlers, exit hooks or descriptors are left in use.
[[noreturn]] void BeChild(Work work, size_t cores, pid_t parent, int result, int log) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  dup2(result, STDIN_FILENO);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
  std::signal(SIGABRT, SIG_DFL);
  std::atexit([] { _exit(1); });
  std::set_terminate([] {
    try {
      if (std::current_exception()) throw;
    } catch (const std::exception& exception) {
      dprintf(STDERR_FILENO, "%s\n", exception.what());
    }
    _exit(1);
  });
  KeepToCores(cores);
  _exit(SendResult(work()).ok() ? 0 : 1);
}

absl::StatusOr<pid_t> Fork(Work work, size_t cores, const File& result, const File& log) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t parent = getpid();
  const pid_t child = fork();
  const int error = errno;
  if (child == 0) BeChild(work, cores, parent, result.descriptor(), log.descriptor());
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (child < 0) return SystemError(error, "starting a process to train in");
  return child;
}

absl::Status EarlyEnd(int wait_status, std::string_view log) {
  const std::string_view cause = log.substr(0, log.find('\n'));
  const int signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
  if (signal == SIGKILL || cause == std::bad_alloc().what()) {
    return absl::ResourceExhaustedError(
        "training ran out of memory or was killed; num_samples limits the memory that it takes");
  }
  return absl::InternalError(Concat("sentencepiece stopped while training: ",
                                    signal ? Concat("signal ", signal) : Printable(cause)));
}

}  // namespace

absl::StatusOr<std::string> RunInChild(Work work, size_t cores, absl::FunctionRef<bool()> go_on) {
  TEXTMILL_ASSIGN_OR_RETURN(const File result, MemoryFile());
  TEXTMILL_ASSIGN_OR_RETURN(const File log, MemoryFile());
  TEXTMILL_ASSIGN_OR_RETURN(const pid_t child, Fork(work, cores, result, log));
  absl::Cleanup killer = [&] {
    kill(child, SIGKILL);
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
  };
  int wait_status = 0;
  while (waitpid(child, &wait_status, WNOHANG) == 0) {
    if (!go_on()) return Interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  std::move(killer).Cancel();

  char first = 0;
  if (!result.ReadAt(0, {&first, 1}).ok() || first < kFinished) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::string printed, ContentOf(log));
    return EarlyEnd(wait_status, printed);
  }
  const auto code = static_cast<absl::StatusCode>(first - kFinished);
  TEXTMILL_ASSIGN_OR_RETURN(std::string sent, ContentOf(result));
  sent.erase(0, 1);
  if (code != absl::StatusCode::kOk) return absl::Status(code, sent);
  return sent;
}

}  // namespace textmill::sentencepiece
