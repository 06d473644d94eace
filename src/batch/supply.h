// What a Loader serves from: a Task's rows in some order, or a stream.
#ifndef TEXTMILL_SRC_BATCH_SUPPLY_H_
#define TEXTMILL_SRC_BATCH_SUPPLY_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "batch/ordering.h"
#include "batch/steps.h"
#include "textmill/loader.h"

namespace textmill {

struct Supply {
  using OpenStream =
      std::function<absl::StatusOr<std::unique_ptr<Steps>>(int64_t epoch, int64_t first_batch)>;

  std::shared_ptr<const Task> task;
  std::optional<Ordering> ordering;
  OpenStream open_stream;  // If there is no task.

  std::optional<int64_t> rows;
  OrderOptions order;
  BatchingOptions batching;
  std::string choice = "{}";  // A JSON object: what else decided which rows are served.
  std::string info = "{}";    // As Task::InfoJson().
  std::string fingerprint;    // As Task::Fingerprint().
  Strings classes;
};

// Texts or pairs of them, from a dataset or a prepared folder.
absl::StatusOr<Supply> SupplyTexts(const Dataset& dataset,
                                   const std::optional<Tokenizer>& tokenizer,
                                   const std::optional<Cleaner>& cleaner,
                                   const LoaderOptions& options, const Monitor& monitor);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_SUPPLY_H_
