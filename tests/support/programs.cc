#include "support/programs.h"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <utility>

#include "core/status.h"

namespace textmill {
namespace {

void Check(bool ok, const char* what) {
  if (!ok) throw std::runtime_error(what);
}

// Empty at the end.
std::string ReadSome(int descriptor, size_t most) {
  pollfd wait{descriptor, POLLIN};
  Check(poll(&wait, 1, 60'000) == 1, "the script has gone silent");
  std::string bytes(most, '\0');
  bytes.resize(std::max<ssize_t>(0, read(descriptor, bytes.data(), most)));
  return bytes;
}

}  // namespace

Script::Script(const TempDir& folder, std::string_view script, Output output) {
  int in[2], out[2];
  Check(pipe2(in, O_CLOEXEC) == 0, "pipe");
  if (output == kPipe) {
    Check(pipe2(out, O_CLOEXEC) == 0, "pipe");
  } else {
    termios raw{};
    cfmakeraw(&raw);
    Check(openpty(&out[0], &out[1], nullptr, &raw, nullptr) == 0, "openpty");
  }
  const std::string errors = logs_.Write("err", "");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.path().c_str());
  posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
  if (output == kPipe) {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(), O_WRONLY, 0);
  } else {
    posix_spawn_file_actions_adddup2(&actions, out[1], STDERR_FILENO);
  }
  // The tests may themselves run in the background, where Ctrl-C is ignored.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  std::string programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  std::string shell = "bash", flag = "-c",
              text = Concat("set -o pipefail; PATH=$0:$PATH\n", script);
  char* arguments[] = {shell.data(), flag.data(), text.data(), programs.data(), nullptr};
  const int failure = posix_spawnp(&process_, "bash", &actions, &attributes, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  close(in[0]);
  close(out[1]);
  input_ = in[1];
  output_ = out[0];
  Check(failure == 0, "bash did not start");
}

Script::~Script() {
  CloseInput();
  close(output_);
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Script::Send(std::string_view input) const {
  Check(write(input_, input.data(), input.size()) == std::ssize(input), "write");
}

std::string Script::ReadLine() const {
  std::string line;
  for (std::string byte; (byte = ReadSome(output_, 1)) != "\n"; line += byte) {
    Check(!byte.empty(), "the script's output ended");
  }
  return line;
}

void Script::Signal(int number) const {
  Check(process_ != 0 && kill(process_, number) == 0, "kill");
}

void Script::CloseInput() {
  if (input_ >= 0) close(std::exchange(input_, -1));
}

Outcome Script::Wait() {
  std::string out;
  for (std::string bytes; !(bytes = ReadSome(output_, 1 << 16)).empty();) out += bytes;
  int status = 0;
  Check(waitpid(std::exchange(process_, 0), &status, 0) > 0, "waitpid");
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), out,
          ReadWholeFile(logs_.Path("err"))};
}

Outcome RunScript(const TempDir& folder, std::string_view script, Script::Output output) {
  Script running(folder, script, output);
  running.CloseInput();
  return running.Wait();
}

}  // namespace textmill
