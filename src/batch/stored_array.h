#ifndef TEXTMILL_SRC_BATCH_STORED_ARRAY_H_
#define TEXTMILL_SRC_BATCH_STORED_ARRAY_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "batch/checksums.h"
#include "batch/file_map.h"
#include "core/file.h"
#include "textmill/batch.h"
#include "textmill/buffer.h"
#include "textmill/task.h"

namespace textmill {

int64_t TotalLength(std::span<const RowRange> ranges);

// $TMPDIR, or /tmp.
std::string TemporaryFolder();

// A flat array in memory or in a file. Threads may read, and overwrite different parts, at once.
class StoredArray {
 public:
  // Shares the memory of `field`. Not for writing.
  static StoredArray Viewing(const Field& field);

  // `size` elements that start at byte `start` of `file`.
  static StoredArray InFile(DType dtype, File file, int64_t start, int64_t size);

  // Empty. Past `memory_bytes` it moves to a file with no name in `folder`.
  static StoredArray Temporary(DType dtype, size_t memory_bytes, std::string folder);

  // Makes an empty Temporary() of int32 store its elements in 16 bits for as long as they fit.
  // Then only one thread may write at a time.
  void Narrow() { narrow_ = true; }

  DType dtype() const { return dtype_; }
  int64_t size() const { return size_; }
  int64_t bytes() const { return size_ * static_cast<int64_t>(width()); }
  // For an array that was made InFile().
  const File& file() const { return *file_; }

  // Copies the elements of `ranges`, which must lie in the array, end to end.
  absl::Status Read(std::span<const RowRange> ranges, void* out) const;
  absl::Status Read(RowRange range, void* out) const { return Read({&range, 1}, out); }

  // Replaces or appends `count` elements. `first` is at most size().
  absl::Status Write(int64_t first, const void* elements, int64_t count);

  // For an array that was made InFile(): its checksums, and making each Read() check them.
  absl::StatusOr<std::string> MakeChecksums() const {
    return Checksums::Of(*file_, start_, bytes());
  }
  void Expect(std::string checksums) {
    checksums_ = std::make_unique<Checksums>(std::move(checksums), start_, bytes());
  }

  // Moves the elements from their file into memory.
  absl::Status Load();

  // Makes scattered reads from the file quicker. Not for writing after that.
  absl::Status Map();

 private:
  explicit StoredArray(DType dtype) : dtype_(dtype) {}
  size_t width() const { return narrow_ ? sizeof(uint16_t) : SizeOf(dtype_); }
  // These take elements as they are stored.
  absl::Status ReadStored(std::span<const RowRange> ranges, void* out) const;
  absl::Status WriteStored(int64_t first, const void* elements, int64_t count);
  absl::Status Widen();
  absl::Status MoveToTemporaryFile();

  DType dtype_;
  bool narrow_ = false;
  int64_t size_ = 0;
  std::optional<File> file_;
  int64_t start_ = 0;
  std::optional<FileMap> map_;
  std::unique_ptr<Checksums> checksums_;
  std::shared_ptr<const void> viewed_;
  Buffer<char> memory_;
  size_t most_memory_ = 0;
  std::string folder_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_STORED_ARRAY_H_
