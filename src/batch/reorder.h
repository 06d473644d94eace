#ifndef TEXTMILL_SRC_BATCH_REORDER_H_
#define TEXTMILL_SRC_BATCH_REORDER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "batch/row_store.h"
#include "batch/selection.h"

namespace textmill {

// Reads a store that may be larger than memory in a new order, in large pieces and not row by row.
//
// The store is cut into runs that fit in memory, and each run is rewritten in the new order. The
// rows of any stretch of that order then lie in one piece of each run.
class Reorderer {
 public:
  // Rewrites `store`, whose arrays must be in files, for the rows of `parts`, none of them twice.
  // `store` and `layout` must outlive the result. `check` is as for RunPipeline().
  static absl::StatusOr<Reorderer> Create(RowStore& store, const Layout& layout,
                                          std::vector<Selection::Part> parts, size_t threads,
                                          absl::FunctionRef<absl::Status()> check);

  // Passes the rows of one part through `work`, on any thread, and then in order to `give`.
  absl::Status Read(size_t part, absl::FunctionRef<absl::Status()> check,
                    absl::FunctionRef<absl::StatusOr<Batch>(const Batch&)> work,
                    absl::FunctionRef<absl::Status(const Batch&)> give) const;

 private:
  struct Order {
    std::vector<RowNumber> rows;
    std::vector<size_t> stretches;  // Where each starts in `rows`, and the end.
  };

  Reorderer(RowStore& store, const Layout& layout, size_t threads)
      : store_(&store), layout_(&layout), threads_(threads) {}

  absl::Status Plan(std::vector<Selection::Part> parts);
  absl::Status SortRuns(absl::FunctionRef<absl::Status()> check);
  absl::StatusOr<Batch> ReadStretch(std::span<const RowNumber> rows) const;
  size_t RunOf(RowNumber row) const;

  RowStore* store_;
  const Layout* layout_;
  size_t threads_;
  std::vector<size_t> runs_;          // The first row of each, and the end.
  std::vector<uint32_t> nearby_run_;  // The run of every so many rows.
  std::vector<Order> orders_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_REORDER_H_
