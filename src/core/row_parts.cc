#include "core/row_parts.h"

#include <algorithm>

#include "core/status.h"
#include "core/thread_pool.h"

namespace textmill {
namespace {

constexpr size_t kSmallestPart = size_t{8} << 10;
constexpr size_t kLargestPart = size_t{2} << 20;
constexpr size_t kRowOverhead = 16;  // A row costs about as much as this many bytes of text.

}  // namespace

RowParts::RowParts(TextColumn texts, int64_t threads_option)
    : threads_(ThreadCount(threads_option)) {
  for (size_t row = 0; row < texts.size(); ++row) total_bytes_ += texts[row].size();
  size_t work_left = total_bytes_ + texts.size() * kRowOverhead;
  Part part{};
  do {
    // Parts shrink toward the end, so that the threads finish together.
    const size_t goal = threads_ == 1
                            ? kLargestPart
                            : std::clamp(work_left / (2 * threads_), kSmallestPart, kLargestPart);
    if (work_left < goal + kSmallestPart) {
      part.end = texts.size();
      part.bytes = total_bytes_ - part.bytes_before;
    }
    const auto work = [&] { return part.bytes + (part.end - part.begin) * kRowOverhead; };
    while (part.end < texts.size() && work() < goal) part.bytes += texts[part.end++].size();
    work_left -= work();
    parts_.push_back(part);
    part = {part.end, part.end, 0, part.bytes_before + part.bytes};
  } while (part.begin < texts.size());
}

absl::Status RowParts::Run(const Monitor& monitor,
                           absl::FunctionRef<absl::Status(size_t, size_t)> task) const {
  size_t reported_bytes = 0;
  return ParallelFor(threads_, parts_.size(), [&](size_t index, size_t worker) {
    const Part& part = parts_[index];
    const size_t done = part.bytes_before + part.begin * kRowOverhead;
    if (worker == 0 && monitor && done >= reported_bytes + kLargestPart) {
      reported_bytes = done;
      const Progress progress{static_cast<int64_t>(part.begin),
                              static_cast<int64_t>(part.bytes_before),
                              static_cast<int64_t>(total_bytes_)};
      if (!monitor(progress)) return Interrupted();
    }
    return task(index, worker);
  });
}

}  // namespace textmill
