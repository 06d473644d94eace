#ifndef TEXTMILL_SRC_BATCH_STEPS_H_
#define TEXTMILL_SRC_BATCH_STEPS_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "textmill/batch.h"
#include "textmill/monitor.h"

namespace textmill {

// The batches of one pass, by number. For one thread at a time.
class Steps {
 public:
  virtual ~Steps() = default;

  // Nothing if the rows are streamed. The numbers that are asked for must then rise.
  virtual std::optional<int64_t> count() const = 0;

  // Nothing past the end. After an error, the same step may be asked for again.
  virtual absl::StatusOr<std::optional<Batch>> At(int64_t step, const Monitor& monitor) = 0;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_STEPS_H_
