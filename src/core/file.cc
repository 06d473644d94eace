#include "core/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "core/status.h"

namespace textmill {
namespace {

// Repeats a system call that a signal broke off.
template <class Call>
absl::StatusOr<size_t> Retry(const std::string& path, Call call) {
  while (true) {
    const ssize_t result = call();
    if (result >= 0) return static_cast<size_t>(result);
    if (errno != EINTR) return SystemError(errno, path);
  }
}

// Repeats `call(done)` until `size` bytes have moved.
template <class Call>
absl::Status TransferAll(const std::string& path, size_t size, Call call) {
  for (size_t done = 0; done < size;) {
    TEXTMILL_ASSIGN_OR_RETURN(const size_t moved, Retry(path, [&] { return call(done); }));
    if (moved == 0) return At(path, absl::DataLossError("the file ends too early"));
    done += moved;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<File> File::Open(std::string path, int flags) {
  if (path.contains('\0')) {
    return InvalidArgument("the path ", Quote(path), " holds a NUL byte");
  }
  while (true) {
    const int descriptor = open(path.c_str(), flags | O_CLOEXEC, 0666);
    if (descriptor >= 0) return File(descriptor, std::move(path));
    if (errno != EINTR) return SystemError(errno, path);
    // To go on waiting would ignore Ctrl-C.
    if (struct stat facts{}; stat(path.c_str(), &facts) == 0 && S_ISFIFO(facts.st_mode)) {
      return At(path, absl::CancelledError("a signal ended the wait for the pipe's writer"));
    }
  }
}

absl::StatusOr<File> File::OpenToRead(const std::string& path) { return Open(path, O_RDONLY); }

absl::StatusOr<File> File::Create(const std::string& path) {
  return Open(path, O_RDWR | O_CREAT | O_EXCL);
}

absl::StatusOr<File> File::Duplicate(int descriptor, std::string name) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (copy < 0) return SystemError(errno, name);
  return File(copy, std::move(name));
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(path_, other.path_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::optional<int64_t> File::RegularSize() const {
  struct stat facts{};
  if (fstat(descriptor_, &facts) != 0 || !S_ISREG(facts.st_mode)) return std::nullopt;
  return facts.st_size;
}

absl::StatusOr<size_t> File::ReadSome(std::span<char> out) const {
  return Retry(path_, [&] { return read(descriptor_, out.data(), out.size()); });
}

absl::Status File::ReadAt(int64_t offset, std::span<char> out) const {
  return TransferAll(path_, out.size(), [&](size_t done) {
    return pread(descriptor_, out.data() + done, out.size() - done, offset + done);
  });
}

absl::Status File::Write(std::string_view bytes) const {
  return TransferAll(path_, bytes.size(), [&](size_t done) {
    return write(descriptor_, bytes.data() + done, bytes.size() - done);
  });
}

absl::Status File::WriteAt(int64_t offset, std::string_view bytes) const {
  return TransferAll(path_, bytes.size(), [&](size_t done) {
    return pwrite(descriptor_, bytes.data() + done, bytes.size() - done, offset + done);
  });
}

absl::Status File::Sync() const {
  return Retry(path_, [&] { return fsync(descriptor_); }).status();
}

absl::StatusOr<std::string> ReadFile(const std::string& path, size_t most_bytes) {
  TEXTMILL_ASSIGN_OR_RETURN(const File file, File::OpenToRead(path));
  std::string bytes;
  size_t filled = 0;
  const std::optional<int64_t> first_size = file.RegularSize();
  for (size_t expected = first_size.value_or(0); expected <= most_bytes;) {
    if (filled == bytes.size()) bytes.resize(std::max(expected, 2 * filled) + 1);
    TEXTMILL_ASSIGN_OR_RETURN(const size_t got, file.ReadSome(std::span(bytes).subspan(filled)));
    if (got == 0) {
      if (file.RegularSize() < first_size) {
        return At(path, absl::DataLossError("the file shrank while it was being read"));
      }
      bytes.resize(filled);
      return bytes;
    }
    expected = filled += got;
  }
  return At(path, InvalidArgument("the file is larger than the limit of ", most_bytes, " bytes"));
}

}  // namespace textmill
