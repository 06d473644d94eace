#ifndef TEXTMILL_SRC_CLI_LINE_QUEUE_H_
#define TEXTMILL_SRC_CLI_LINE_QUEUE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "textmill/reader.h"

namespace textmill::cli {

// The lines of a file, for reading it in step with another.
class LineQueue {
 public:
  static absl::StatusOr<LineQueue> Open(const std::string& path, ReaderOptions options);

  // Some of the next lines, or none at the end. They last until the next call.
  absl::StatusOr<TextColumn> Peek();
  void Take(size_t count) {
    next_ += count;
    taken_ += static_cast<int64_t>(count);
  }

  // Takes lines up to one that is not blank, and gives it. Empty at the end.
  absl::StatusOr<std::string_view> NextNotBlank();

  const std::string& name() const { return name_; }
  int64_t taken() const { return taken_; }

 private:
  LineQueue(Reader reader, std::string name) : reader_(std::move(reader)), name_(std::move(name)) {}

  Reader reader_;
  std::string name_;
  Batch batch_;
  size_t next_ = 0;
  int64_t taken_ = 0;
};

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_LINE_QUEUE_H_
