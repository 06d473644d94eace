#ifndef TEXTMILL_SRC_BATCH_FILE_MAP_H_
#define TEXTMILL_SRC_BATCH_FILE_MAP_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "absl/status/statusor.h"
#include "core/file.h"
#include "textmill/task.h"

namespace textmill {

// A file mapped into memory. Only the kernel touches the pages, since for us a file that has shrunk
// or a disk that fails would raise a signal.
class FileMap {
 public:
  static absl::StatusOr<FileMap> Of(const File& file, size_t bytes);

  // Copies `ranges` of the elements that start at byte `start`, end to end. If that fails, reading
  // the file tells why, or succeeds where a sandbox forbids the copy.
  bool Copy(const File& file, int64_t start, size_t width, std::span<const RowRange> ranges,
            char* out) const;

 private:
  std::shared_ptr<char> pages_;
  size_t bytes_ = 0;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_FILE_MAP_H_
