#ifndef TEXTMILL_SRC_BATCH_ROW_ENCODER_H_
#define TEXTMILL_SRC_BATCH_ROW_ENCODER_H_

#include <cstddef>
#include <limits>
#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "batch/row_source.h"
#include "textmill/cleaner.h"
#include "textmill/encoder.h"

namespace textmill {

inline constexpr char kRowsEmptied[] = "rows_emptied";

// InvalidArgument for options whose results a Layout has no place for.
absl::Status CheckStorable(const EncodeOptions& options);

// `options`, changed to give ids as a Layout has them.
EncodeOptions AsStored(EncodeOptions options);

// When rows are cut to max_length.
enum class Cutting {
  kNow,
  // Long rows keep one token too many, so that collating sees which they are and counts them.
  kWhenCollated,
};

// Cleans and tokenizes runs of rows. Immutable and cheap to copy.
class RowEncoder {
 public:
  static absl::StatusOr<RowEncoder> Create(const Tokenizer& tokenizer,
                                           const std::optional<Cleaner>& cleaner,
                                           EncodeOptions options, Cutting cutting);

  // Reads `source` to its end or for `most_runs` runs, with the stages overlapping across threads.
  // `give` gets each run in order, with the fields of its Layout. Returns whether the source ended.
  absl::StatusOr<bool> Run(RowSource& source, const Monitor& monitor,
                           absl::FunctionRef<absl::Status(const Batch&)> give,
                           size_t most_runs = std::numeric_limits<size_t>::max()) const;

  size_t threads() const { return threads_; }

 private:
  RowEncoder(Encoder encoder, std::optional<Cleaner> cleaner, Cutting cutting, size_t threads)
      : encoder_(std::move(encoder)),
        cleaner_(std::move(cleaner)),
        cutting_(cutting),
        threads_(threads) {}

  absl::StatusOr<Batch> Encode(const RawRows& rows, bool keep_text) const;

  Encoder encoder_;
  std::optional<Cleaner> cleaner_;
  Cutting cutting_;
  size_t threads_;
};

// Adds the counters of `from` to those of `to`.
void AddCounters(const Batch& from, Batch& to);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_ROW_ENCODER_H_
