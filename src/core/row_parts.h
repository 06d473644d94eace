#ifndef TEXTMILL_SRC_CORE_ROW_PARTS_H_
#define TEXTMILL_SRC_CORE_ROW_PARTS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "textmill/monitor.h"
#include "textmill/text_column.h"

namespace textmill {

// Cuts a column into runs of rows: enough to keep the threads busy, none too small to be worth a
// thread, and none so large that a monitor waits long.
class RowParts {
 public:
  struct Part {
    size_t begin;  // Rows.
    size_t end;
    size_t bytes;
    size_t bytes_before;
  };

  RowParts(TextColumn texts, int64_t threads_option);

  // At least one, even with no rows.
  size_t size() const { return parts_.size(); }
  const Part& operator[](size_t index) const { return parts_[index]; }

  // Runs `task(part_index, worker)` for each part, as ParallelFor() does.
  absl::Status Run(const Monitor& monitor,
                   absl::FunctionRef<absl::Status(size_t, size_t)> task) const;

 private:
  size_t threads_;
  size_t total_bytes_ = 0;
  std::vector<Part> parts_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_CORE_ROW_PARTS_H_
