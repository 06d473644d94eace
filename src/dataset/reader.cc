#include "textmill/reader.h"

#include <cstdint>

#include "core/status.h"

namespace textmill {
namespace {

// The first `rows` rows of `table`.
Batch BatchOf(const Table& table, size_t rows, BadRows policy) {
  Buffer<char> text;
  Buffer<int64_t> splits;
  Buffer<int64_t> source_rows;
  Buffer<uint8_t> flags;
  splits.push_back(0);
  size_t bad_rows = 0;
  for (size_t row = 0; row < rows; ++row) {
    const bool bad = bad_rows < table.bad_rows.size() && table.bad_rows[bad_rows].row == row;
    bad_rows += bad;
    if (bad && policy == BadRows::kSkip) continue;
    text.append(table.columns[0].texts[row]);
    splits.push_back(static_cast<int64_t>(text.size()));
    source_rows.push_back(table.first_row + static_cast<int64_t>(row));
    flags.push_back(bad);
  }
  Batch batch(source_rows.size());
  batch.AddRagged("text", std::move(text), "text_splits", std::move(splits));
  batch.Add(Field::Of("source_rows", std::move(source_rows)));
  if (policy == BadRows::kFlag) batch.Add(Field::Of("bad_rows", std::move(flags)));
  batch.Count(policy == BadRows::kFlag ? "rows_flagged" : "rows_skipped",
              static_cast<int64_t>(bad_rows));
  batch.Count("rows_repaired", table.rows_repaired);
  return batch;
}

}  // namespace

absl::StatusOr<Reader> Reader::Open(const Dataset& dataset, const ReaderOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  TEXTMILL_ASSIGN_OR_RETURN(
      auto tables,
      dataset.Open({{.columns = options.text, .separator = options.text_separator}}, options.read));
  return Reader(std::move(tables), options.bad_rows);
}

absl::StatusOr<std::optional<Batch>> Reader::Next() {
  TEXTMILL_RETURN_IF_ERROR(error_);
  // Stays if an allocation throws, since the rows in hand are then lost.
  error_ = absl::ResourceExhaustedError("an earlier read ran out of memory");
  const absl::StatusOr<std::optional<Table>> next = tables_->Next();
  if (!next.ok()) return error_ = next.status();
  std::optional<Batch> batch;
  absl::Status stop;
  if (const std::optional<Table>& table = *next) {
    size_t rows = table->rows;
    if (bad_rows_ == BadRows::kError && !table->bad_rows.empty()) {
      rows = table->bad_rows[0].row;
      stop = InvalidArgument(table->bad_rows[0].message);
      if (rows == 0) return error_ = stop;
    }
    batch = BatchOf(*table, rows, bad_rows_);
  }
  error_ = std::move(stop);
  return batch;
}

}  // namespace textmill
