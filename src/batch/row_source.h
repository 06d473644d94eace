#ifndef TEXTMILL_SRC_BATCH_ROW_SOURCE_H_
#define TEXTMILL_SRC_BATCH_ROW_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "batch/labeler.h"
#include "batch/rows_hash.h"
#include "textmill/batch.h"
#include "textmill/dataset.h"
#include "textmill/row_options.h"
#include "textmill/split.h"

namespace textmill {

inline constexpr char kRowsSkipped[] = "rows_skipped";
inline constexpr char kRowsFlagged[] = "rows_flagged";
inline constexpr char kRowsRepaired[] = "rows_repaired";

// A run of rows before they are cleaned and tokenized. It may have none, and only counters.
struct RawRows {
  struct Texts {
    Column column;
    std::vector<std::string_view> chosen;  // Used if rows of `column` were left out or trimmed.
  };

  std::vector<Texts> sides;  // Two for pairs.
  Batch fields;              // All of the Layout but ids and text.

  TextColumn texts(size_t side) const {
    const auto& [column, chosen] = sides[side];
    return chosen.size() == fields.rows() ? chosen : column.texts;
  }
};

// Adds a copy of `texts` as the field "text", or for side 1 as "pair_text".
void AddTextCopy(TextColumn texts, size_t side, Batch& batch);

// Which rows to pass on, counted among those that are not skipped.
struct RowFilter {
  int64_t first_rows = std::numeric_limits<int64_t>::max();
  std::vector<bool> wanted;  // Empty for all. Rows past its end are not wanted.

  bool Wants(size_t row) const { return wanted.empty() || (row < wanted.size() && wanted[row]); }
};

// One pass over a dataset that reads labels, weights and kept columns, and deals with bad rows.
class RowSource {
 public:
  static absl::StatusOr<RowSource> Open(const Dataset& dataset, const RowOptions& options,
                                        Labeler labeler, RowFilter filter = {});

  // The next rows, or nothing at the end. The rows before a fatal one come first.
  absl::StatusOr<std::optional<RawRows>> Next();

  // Adds the texts of the rows from here on, wanted or not, to `hash`.
  void HashInto(RowsHash* hash) { hash_ = hash; }

  const RowOptions& options() const { return options_; }
  Labeler& labeler() { return labeler_; }
  Progress progress() const { return tables_->progress(); }
  // The rows so far that were not skipped, wanted or not.
  int64_t rows() const { return rows_; }
  const Strings& first_bad_rows() const { return first_bad_rows_; }

 private:
  RowSource(std::unique_ptr<TableReader> tables, RowOptions options, Labeler labeler,
            RowFilter filter)
      : tables_(std::move(tables)),
        options_(std::move(options)),
        labeler_(std::move(labeler)),
        filter_(std::move(filter)) {}

  RawRows Take(const Table& table);
  absl::Status ParseRow(const Table& table, size_t row);
  RawRows::Texts ChooseTexts(const Table& table, size_t side,
                             std::span<const int64_t> source_rows) const;
  void AddKeptColumns(const Table& table, std::span<const int64_t> source_rows, Batch& batch) const;
  absl::Status CheckSomeRowWasGood() const;

  std::unique_ptr<TableReader> tables_;
  RowOptions options_;
  Labeler labeler_;
  RowFilter filter_;
  RowsHash* hash_ = nullptr;
  int64_t rows_ = 0;
  Strings first_bad_rows_;
  absl::Status error_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_ROW_SOURCE_H_
