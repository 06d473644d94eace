#include "batch/reorder.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "batch/pipeline.h"
#include "core/status.h"
#include "core/thread_pool.h"
#include "textmill/sampler.h"

namespace textmill {
namespace {

constexpr size_t kRowsPerHint = 256;
// Each holds several runs in memory, and more would only wait for the disk.
constexpr size_t kMostThreads = 4;

// Runs grow with the root of the total, so that the pieces read from them keep their size.
size_t RunBytes(const RowStore& store) {
  constexpr double kPieceBytes = 16 << 10;
  return static_cast<size_t>(std::sqrt(static_cast<double>(store.bytes()) * kPieceBytes));
}

absl::StatusOr<std::vector<uint32_t>> BytesOfRows(const RowStore& store, const Layout& layout) {
  uint32_t fixed_bytes = 0;
  for (const FieldSpec& field : layout) {
    fixed_bytes += SizeOf(field.ragged() ? DType::kInt64 : field.dtype);
  }
  std::vector<uint32_t> bytes(store.rows(), fixed_bytes);
  for (const FieldSpec& field : layout) {
    if (!field.ragged()) continue;
    int64_t previous = 0;
    const auto add = [&](int64_t place, std::span<int64_t> offsets) {
      for (const int64_t offset : offsets) {
        const size_t more = (offset - std::exchange(previous, offset)) * SizeOf(field.dtype);
        if (place++ == 0) continue;
        uint32_t& sum = bytes[place - 2];
        sum = std::min<size_t>(sum + more, std::numeric_limits<uint32_t>::max());
      }
      return absl::OkStatus();
    };
    TEXTMILL_RETURN_IF_ERROR(ForEachStretch(store.array(field.splits), add));
  }
  return bytes;
}

// The bounds that cut `count` items into groups of about `goal` bytes.
template <class BytesOf>
std::vector<size_t> CutByBytes(size_t count, size_t goal, BytesOf bytes_of) {
  std::vector<size_t> bounds = {0};
  for (size_t item = 0; item < count; bounds.push_back(item)) {
    size_t bytes = 0;
    while (item < count && bytes < goal) bytes += bytes_of(item++);
  }
  return bounds;
}

absl::StatusOr<Batch> Permute(const Batch& rows, const Layout& layout,
                              std::span<const RowNumber> order) {
  const RowOrder listed = RowOrder::Of({order.begin(), order.end()});
  return RowStore::Viewing(rows).Read(layout, listed.RowsAt({0, listed.size}));
}

}  // namespace

absl::StatusOr<Reorderer> Reorderer::Create(RowStore& store, const Layout& layout,
                                            std::vector<Selection::Part> parts, size_t threads,
                                            absl::FunctionRef<absl::Status()> check) {
  Reorderer reorderer(store, layout, std::min(threads, kMostThreads));
  TEXTMILL_RETURN_IF_ERROR(reorderer.Plan(std::move(parts)));
  TEXTMILL_RETURN_IF_ERROR(reorderer.SortRuns(check));
  return reorderer;
}

absl::Status Reorderer::Plan(std::vector<Selection::Part> parts) {
  TEXTMILL_ASSIGN_OR_RETURN(const std::vector<uint32_t> bytes, BytesOfRows(*store_, *layout_));
  const size_t goal = RunBytes(*store_);
  runs_ = CutByBytes(bytes.size(), goal, [&](size_t row) { return bytes[row]; });
  for (size_t row = 0, run = 0; row < bytes.size(); row += kRowsPerHint) {
    while (runs_[run + 1] <= row) ++run;
    nearby_run_.push_back(run);
  }
  for (Selection::Part& part : parts) {
    std::vector<size_t> stretches =
        CutByBytes(part.rows.size(), goal, [&](size_t place) { return bytes[part.rows[place]]; });
    orders_.push_back({std::move(part.rows), std::move(stretches)});
  }
  return absl::OkStatus();
}

size_t Reorderer::RunOf(RowNumber row) const {
  size_t run = nearby_run_[row / kRowsPerHint];
  while (runs_[run + 1] <= row) ++run;
  return run;
}

absl::Status Reorderer::SortRuns(absl::FunctionRef<absl::Status()> check) {
  // Each row that is wanted gets the next place in its run, and the orders then name those places.
  std::vector<size_t> ends = runs_;
  Buffer<RowNumber> comes_from(store_->rows());
  for (Order& order : orders_) {
    for (RowNumber& row : order.rows) {
      const size_t run = RunOf(row);
      comes_from[ends[run]] = row - runs_[run];
      row = ends[run]++;
    }
  }
  return ParallelFor(threads_, runs_.size() - 1, [&](size_t run, size_t worker) -> absl::Status {
    if (worker == 0) TEXTMILL_RETURN_IF_ERROR(check());
    const std::span<const RowNumber> order(&comes_from[runs_[run]], ends[run] - runs_[run]);
    const RowRange all{static_cast<int64_t>(runs_[run]), static_cast<int64_t>(runs_[run + 1])};
    TEXTMILL_ASSIGN_OR_RETURN(Batch rows, store_->Read(*layout_, {&all, 1}));
    TEXTMILL_ASSIGN_OR_RETURN(rows, Permute(rows, *layout_, order));
    return store_->Write(*layout_, all.begin, rows);
  });
}

absl::StatusOr<Batch> Reorderer::ReadStretch(std::span<const RowNumber> rows) const {
  std::vector<RowRange> pieces(runs_.size() - 1);
  for (const int64_t row : rows) {
    RowRange& piece = pieces[RunOf(row)];
    piece = {piece.end == 0 ? row : piece.begin, row + 1};
  }
  std::vector<RowNumber> next_place;
  next_place.reserve(pieces.size());
  RowNumber gathered = 0;
  for (const RowRange& piece : pieces) {
    next_place.push_back(std::exchange(gathered, gathered + (piece.end - piece.begin)));
  }
  Buffer<RowNumber> order(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) order[i] = next_place[RunOf(rows[i])]++;
  std::erase_if(pieces, [](const RowRange& piece) { return piece.end == 0; });
  TEXTMILL_ASSIGN_OR_RETURN(const Batch by_run, store_->Read(*layout_, pieces));
  return Permute(by_run, *layout_, order);
}

absl::Status Reorderer::Read(size_t part, absl::FunctionRef<absl::Status()> check,
                             absl::FunctionRef<absl::StatusOr<Batch>(const Batch&)> work,
                             absl::FunctionRef<absl::Status(const Batch&)> give) const {
  const Order& order = orders_[part];
  size_t taken = 0;
  const auto take = [&]() -> absl::StatusOr<BatchJob> {
    if (++taken == order.stretches.size()) return BatchJob();
    const std::span<const RowNumber> rows(order.rows.data() + order.stretches[taken - 1],
                                          order.rows.data() + order.stretches[taken]);
    return BatchJob([this, rows, work]() -> absl::StatusOr<Batch> {
      TEXTMILL_ASSIGN_OR_RETURN(const Batch stretch, ReadStretch(rows));
      return work(stretch);
    });
  };
  return RunPipeline(threads_, check, take, give);
}

}  // namespace textmill
