#ifndef TEXTMILL_PREPARE_H_
#define TEXTMILL_PREPARE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/cleaner.h"
#include "textmill/dataset.h"
#include "textmill/encoder.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/ratio.h"
#include "textmill/row_options.h"
#include "textmill/split.h"
#include "textmill/tokenizer.h"

namespace textmill {

struct PrepareOptions {
  RowOptions rows;
  SelectionOptions selection;
  EncodeOptions encode;  // Rows are stored unpadded, so what shapes a batch is left to the Loader.

  void Describe(OptionSet& set) {
    rows.Describe(set);
    selection.Describe(set);
    encode.Describe(set);
    set.Remove({"stride", "offsets", "offset_unit", "sampling"});
    set.Remove({"padding", "pad_id", "pad_to_multiple_of", "padding_side", "attention_mask",
                "token_type_ids", "dtype"});
    set.NoteGivenIn(&rows.given);
  }
};

// One of the folders all/, train/ and test/.
struct SplitSummary {
  std::string name;
  int64_t rows = 0;
  int64_t tokens = 0;
  std::vector<int64_t> rows_by_class;  // In the order of the classes.
};

// What Prepare() wrote.
struct PrepareSummary {
  int64_t rows = 0;
  int64_t tokens = 0;
  int64_t unknown_tokens = 0;
  int64_t rows_cut = 0;
  Strings classes;  // In the order of their ids.
  std::vector<int64_t> rows_by_class;
  std::vector<SplitSummary> splits;
  Strings small_classes;  // Those that gave fewer test rows than asked for, to keep one in train.

  // These may also count rows that a sample left out.
  int64_t rows_skipped = 0;
  int64_t rows_flagged = 0;
  int64_t rows_repaired = 0;
  int64_t rows_emptied = 0;  // By the cleaner.
  Strings first_bad_rows;    // The place and the cause of the first few skipped or flagged rows.

  double unknown_share() const { return internal::RatioOrZero(unknown_tokens, tokens); }

  // An object with these members. "rows_by_class" maps each class to its rows, and "splits" each
  // name to its summary.
  TEXTMILL_API std::string ToJson() const;
};

// Cleans and tokenizes a dataset into the folder `out`, which a Loader or NumPy can open.
//
// `out` appears whole or not at all. An empty folder or an earlier result there is replaced once
// the new one is complete; anything else is left alone, with AlreadyExists.
TEXTMILL_API absl::StatusOr<PrepareSummary> Prepare(
    const Dataset& dataset, const Tokenizer& tokenizer, const std::optional<Cleaner>& cleaner,
    const std::string& out, const PrepareOptions& options, const Monitor& monitor = {});

}  // namespace textmill

#endif  // TEXTMILL_PREPARE_H_
