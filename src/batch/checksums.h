#ifndef TEXTMILL_SRC_BATCH_CHECKSUMS_H_
#define TEXTMILL_SRC_BATCH_CHECKSUMS_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/file.h"
#include "textmill/task.h"

namespace textmill {

// A checksum for each block of an array in a file. A block is checked when it is first used, so
// that a large file still opens at once. Threads may share one.
class Checksums {
 public:
  // The checksums, as text, of the `bytes` that start at byte `start`.
  static absl::StatusOr<std::string> Of(const File& file, int64_t start, int64_t bytes);

  // `expected` is what Of() gave.
  Checksums(std::string expected, int64_t start, int64_t bytes);

  // DataLoss if these elements, of `width` bytes each, lie in a block that has changed.
  absl::Status Check(const File& file, size_t width, std::span<const RowRange> ranges);

 private:
  absl::Status CheckBlock(const File& file, size_t block);

  std::string expected_;
  int64_t start_;
  int64_t bytes_;
  std::vector<std::atomic<bool>> checked_;
  std::atomic<size_t> unchecked_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_CHECKSUMS_H_
