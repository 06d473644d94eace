#include "core/row_parts.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/status.h"
#include "textmill/buffer.h"

namespace textmill {
namespace {

constexpr size_t kLeastShare = size_t{16} << 10;  // Less is not worth a thread.
constexpr size_t kLastPart = size_t{5} << 10;
constexpr size_t kLargestPart = size_t{2} << 20;
constexpr size_t kRowOverhead = 16;  // A row costs about as much as this many bytes of text.

// The work before each row, or with very many rows, before every few.
class Marks {
 public:
  Marks(TextColumn texts, TextColumn pairs) : rows_(texts.size()), step_(rows_ / kMostMarks + 1) {
    work_.resize((rows_ + step_ - 1) / step_ + 1);
    size_t* mark = work_.data();
    size_t work = *mark++ = 0;
    for (size_t row = 0, left = step_; row < texts.size(); ++row) {
      *mark = work += texts[row].size() + (pairs.empty() ? 0 : pairs[row].size()) + kRowOverhead;
      if (--left != 0) continue;
      left = step_;
      ++mark;
    }
  }

  size_t total_work() const { return work_.back(); }

  // The rows between the marks that are nearest to these amounts of work.
  RowParts::Part Between(size_t from, size_t to) const {
    const size_t first = Nearest(from);
    const size_t last = Nearest(to);
    const size_t begin = std::min(first * step_, rows_);
    const size_t end = std::min(last * step_, rows_);
    return {begin, end, work_[last] - work_[first] - (end - begin) * kRowOverhead};
  }

 private:
  static constexpr size_t kMostMarks = size_t{1} << 16;

  size_t Nearest(size_t work) const {
    if (work == 0 || work == total_work()) return work == 0 ? 0 : work_.size() - 1;
    const size_t after = std::ranges::lower_bound(work_, work) - work_.begin();
    return after - (work - work_[after - 1] < work_[after] - work);
  }

  size_t rows_;
  size_t step_;
  Buffer<size_t> work_;
};

}  // namespace

RowParts::RowParts(TextColumn texts, int64_t threads_option, TextColumn pairs, size_t pace) {
  const Marks marks(texts, pairs);
  const size_t work = marks.total_work();
  total_bytes_ = work - texts.size() * kRowOverhead;
  const size_t most_threads = std::min(work / (kLeastShare * pace), texts.size());
  threads_ = most_threads <= 1 ? 1 : std::min(most_threads, ThreadCount(threads_option));
  if (threads_ > 1) parts_.reserve(8 * threads_);
  const size_t share = work / threads_;
  for (size_t thread = 0; thread < threads_; ++thread) {
    // A share ends in small parts, so that the threads can finish together.
    size_t done = thread * share;
    size_t left = share;
    do {
      const bool last = threads_ == 1 || left < kLastPart * pace;
      const size_t size = std::min(last ? left : left / 3 * 2, kLargestPart);
      left -= size;
      const size_t end = left == 0 && thread + 1 == threads_ ? work : done + size;
      parts_.push_back(marks.Between(std::exchange(done, end), end));
    } while (left != 0);
  }
}

absl::Status RowParts::Run(const Monitor& monitor,
                           absl::FunctionRef<absl::Status(size_t, size_t)> task,
                           const std::optional<Gathering>& gathering) const {
  if (!monitor || total_bytes_ + parts_.back().end * kRowOverhead < kLargestPart) {
    return ParallelRuns(threads_, parts_.size(), task, gathering);
  }
  std::atomic<int64_t> rows = 0;
  std::atomic<int64_t> bytes = 0;
  size_t reported_work = 0;
  const auto report_and_run = [&](size_t index, size_t worker) {
    const Progress progress{rows, bytes, static_cast<int64_t>(total_bytes_)};
    const size_t work = progress.bytes + progress.rows * kRowOverhead;
    if (worker == 0 && work >= reported_work + kLargestPart / 2) {
      reported_work = work;
      if (!monitor(progress)) return Interrupted();
    }
    TEXTMILL_RETURN_IF_ERROR(task(index, worker));
    rows += static_cast<int64_t>(parts_[index].end - parts_[index].begin);
    bytes += static_cast<int64_t>(parts_[index].bytes);
    return absl::OkStatus();
  };
  return ParallelRuns(threads_, parts_.size(), report_and_run, gathering);
}

}  // namespace textmill
