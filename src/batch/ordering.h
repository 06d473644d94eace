#ifndef TEXTMILL_SRC_BATCH_ORDERING_H_
#define TEXTMILL_SRC_BATCH_ORDERING_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "textmill/batching.h"
#include "textmill/sampler.h"

namespace textmill {

// The order of the rows in every epoch. Threads may share one.
class Ordering {
 public:
  // Samples and shuffles the rows below `rows`.
  static absl::StatusOr<Ordering> Draw(int64_t rows, const OrderOptions& options);

  // For rows that NumPy's generator has chosen, and unless they GoByBlocks() shuffled for epoch 0.
  static absl::StatusOr<Ordering> StartingWith(RowOrder first, const OrderOptions& options);

  // Whether a shuffle of so many rows goes by blocks, and so starts from the order of the file.
  static bool GoByBlocks(int64_t rows, const OrderOptions& options);

  int64_t rows() const { return first_.size; }

  // Nothing if the rows are not shuffled.
  std::optional<uint32_t> SeedOf(int64_t epoch) const;

  absl::StatusOr<RowOrder> OrderOf(int64_t epoch) const;

 private:
  class Chain;

  Ordering(RowOrder first, const OrderOptions& options)
      : first_(std::move(first)), options_(options) {}

  RowOrder first_;
  OrderOptions options_;
  std::shared_ptr<Chain> chain_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_ORDERING_H_
