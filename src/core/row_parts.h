#ifndef TEXTMILL_SRC_CORE_ROW_PARTS_H_
#define TEXTMILL_SRC_CORE_ROW_PARTS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/thread_pool.h"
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
  };

  // `pairs` is empty, or has a second text for each row, whose bytes count too. `pace` is how many
  // times as fast as encoding the work is.
  RowParts(TextColumn texts, int64_t threads_option, TextColumn pairs = {}, size_t pace = 1);

  // How many can be kept busy.
  size_t threads() const { return threads_; }
  size_t bytes() const { return total_bytes_; }

  // At least one. A part may have no rows.
  size_t size() const { return parts_.size(); }
  const Part& operator[](size_t index) const { return parts_[index]; }

  // Runs `task(part_index, worker)` for each part, as ParallelRuns() does.
  absl::Status Run(const Monitor& monitor, absl::FunctionRef<absl::Status(size_t, size_t)> task,
                   const std::optional<Gathering>& gathering = std::nullopt) const;

 private:
  size_t threads_;
  size_t total_bytes_ = 0;
  std::vector<Part> parts_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_CORE_ROW_PARTS_H_
