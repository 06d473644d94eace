#ifndef TEXTMILL_TASK_H_
#define TEXTMILL_TASK_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/batch.h"

namespace textmill {

// Rows [begin, end).
struct RowRange {
  int64_t size() const { return end - begin; }

  int64_t begin = 0;
  int64_t end = 0;
};

// Rows that a Loader can serve in any order. Immutable; threads share one.
class Task {
 public:
  virtual ~Task() = default;

  virtual int64_t rows() const = 0;

  // Each row's length, in the unit that "max_batch_tokens" counts. Asked for once, and only if an
  // option needs it.
  virtual absl::StatusOr<std::vector<uint32_t>> Lengths() const = 0;

  // The batch of these rows, of which there is at least one.
  virtual absl::StatusOr<Batch> Collate(std::span<const RowRange> rows, int64_t epoch) const = 0;

  // A short text that changes with the rows or their order, so that a loader can refuse a state
  // that was saved on other rows. Empty if there is none.
  virtual std::string Fingerprint() const { return {}; }

  // Counters about the input, which the first batch of each epoch gets.
  virtual Batch Counters() const { return {}; }

  // A JSON object, whose members join those of Loader::InfoJson().
  virtual std::string InfoJson() const { return "{}"; }
};

}  // namespace textmill

#endif  // TEXTMILL_TASK_H_
