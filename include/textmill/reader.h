#ifndef TEXTMILL_READER_H_
#define TEXTMILL_READER_H_

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "textmill/batch.h"
#include "textmill/dataset.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/options.h"

namespace textmill {

struct ReaderOptions {
  ReadOptions read;
  Strings text;
  std::string text_separator = " ";
  BadRows bad_rows = BadRows::kError;

  void Describe(OptionSet& set) {
    read.Describe(set);
    set.Add("text", &text,
            "The text columns, by name or by position from 1. Several are joined. By default the "
            "only column, or the one called \"text\".");
    set.Add("text_separator", &text_separator, "What goes between joined text columns.");
    DescribeBadRows(set, &bad_rows);
  }
};

// One pass over the texts of a dataset, in constant memory. For one thread at a time.
class TEXTMILL_API Reader {
 public:
  static absl::StatusOr<Reader> Open(const Dataset& dataset, const ReaderOptions& options = {});

  // The next rows, or nothing at the end. A batch has the ragged field "text", with its offsets in
  // "text_splits", the int64 field "source_rows" (from 0), and the counters "rows_repaired" and
  // "rows_skipped" or "rows_flagged". Under BadRows::kFlag the uint8 field "bad_rows" is 1 for each
  // bad row. Under kSkip a batch may have no rows. Under kError the rows before a bad one come
  // first, and then every call gives the error.
  absl::StatusOr<std::optional<Batch>> Next();

  Progress progress() const { return tables_->progress(); }

 private:
  Reader(std::unique_ptr<TableReader> tables, BadRows bad_rows)
      : tables_(std::move(tables)), bad_rows_(bad_rows) {}

  std::unique_ptr<TableReader> tables_;
  BadRows bad_rows_;
  absl::Status error_;
};

}  // namespace textmill

#endif  // TEXTMILL_READER_H_
