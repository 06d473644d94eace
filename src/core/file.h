#ifndef TEXTMILL_SRC_CORE_FILE_H_
#define TEXTMILL_SRC_CORE_FILE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace textmill {

// An open file. Calls go on after a signal or a short transfer, and errors name the path.
class File {
 public:
  static absl::StatusOr<File> OpenToRead(const std::string& path);
  // For reading and writing. AlreadyExists rather than overwriting anything.
  static absl::StatusOr<File> Create(const std::string& path);
  // A second descriptor for one that is already open, such as standard input.
  static absl::StatusOr<File> Duplicate(int descriptor, std::string name);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  const std::string& path() const { return path_; }
  int descriptor() const { return descriptor_; }

  // Nothing for a pipe or a device.
  std::optional<int64_t> RegularSize() const;

  // Reads what is ready, up to out.size(). Returns 0 only at the end.
  absl::StatusOr<size_t> ReadSome(std::span<char> out) const;
  // Fills `out`. DataLoss if the file ends first.
  absl::Status ReadAt(int64_t offset, std::span<char> out) const;
  absl::Status Write(std::string_view bytes) const;
  absl::Status WriteAt(int64_t offset, std::string_view bytes) const;
  absl::Status Sync() const;

 private:
  File(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}
  static absl::StatusOr<File> Open(std::string path, int flags);

  int descriptor_;
  std::string path_;
};

// The whole of a file. InvalidArgument if it has more than `most_bytes`.
absl::StatusOr<std::string> ReadFile(const std::string& path, size_t most_bytes);

}  // namespace textmill

#endif  // TEXTMILL_SRC_CORE_FILE_H_
