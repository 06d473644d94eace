#ifndef TEXTMILL_SRC_BATCH_ROW_ENCODER_H_
#define TEXTMILL_SRC_BATCH_ROW_ENCODER_H_

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "batch/layout.h"
#include "batch/row_form.h"
#include "batch/row_source.h"
#include "batch/separator.h"
#include "textmill/cleaner.h"
#include "textmill/encoder.h"

namespace textmill {

inline constexpr char kRowsEmptied[] = "rows_emptied";

// InvalidArgument for options whose results a Layout has no place for.
absl::Status CheckStorable(const EncodeOptions& options);

// `options`, changed to give ids as a Layout has them.
EncodeOptions AsStored(EncodeOptions options);

// How far rows are taken before they are stored.
enum class Stage {
  kCut,  // To max_length.
  // Long rows keep some tokens too many, so that collating sees which they are and counts them.
  kTokenized,
  // For Tokenize() to finish, in each epoch anew.
  kCleaned,
};

// Cleans and tokenizes runs of rows. Immutable and cheap to copy.
class RowEncoder {
 public:
  static absl::StatusOr<RowEncoder> Create(const Tokenizer& tokenizer,
                                           const std::optional<Cleaner>& cleaner,
                                           const RowOptions& rows, EncodeOptions options,
                                           Stage stage);

  // The same, with the subwords that sampling draws in another epoch than 0.
  RowEncoder ForEpoch(int64_t epoch) const;

  // Reads `source` to its end or for `most_runs` runs, with the stages overlapping across threads.
  // `give` gets each run in order, with the fields of layout(). Returns whether the source ended.
  absl::StatusOr<bool> Run(RowSource& source, const Monitor& monitor,
                           absl::FunctionRef<absl::Status(const Batch&)> give,
                           size_t most_runs = std::numeric_limits<size_t>::max()) const;

  // Takes rows from Stage::kCleaned to kTokenized.
  absl::StatusOr<Batch> Tokenize(const Batch& rows) const;

  const RowForm& form() const { return form_; }
  const Layout& layout() const { return stage_ == Stage::kCleaned ? text_layout_ : token_layout_; }
  Stage stage() const { return stage_; }
  size_t threads() const { return threads_; }

 private:
  explicit RowEncoder(Encoder encoder) : encoder_(std::move(encoder)) {}

  absl::StatusOr<Batch> Encode(const RawRows& rows) const;
  // Adds the token fields of `texts` to `rows`, which has their "source_rows".
  absl::Status AddTokens(const std::array<TextColumn, 2>& texts, Batch& rows) const;

  Encoder encoder_;
  std::optional<Cleaner> cleaner_;
  RowForm form_;
  std::optional<Separator> separator_;
  Layout token_layout_;
  Layout text_layout_;
  bool keep_text_ = false;
  Stage stage_ = Stage::kCut;
  size_t threads_ = 1;
  int64_t epoch_ = 0;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_ROW_ENCODER_H_
