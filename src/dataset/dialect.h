// Works out how a CSV or TSV file is written. It looks past the next record only while that leaves
// a doubt, so that rows from a pipe are not held up.
#ifndef TEXTMILL_SRC_DATASET_DIALECT_H_
#define TEXTMILL_SRC_DATASET_DIALECT_H_

#include <cstddef>
#include <string_view>

#include "absl/status/statusor.h"
#include "dataset/record_input.h"

namespace textmill {

// Whether `record` has nothing but delimiters and spaces.
bool IsBlankRecord(const Record& record);

// The dialect of the file that `input` is at the start of. Moves past a "sep=" line. Between tabs,
// quoting is off unless the options turn it on: QuotingJudge settles it at the first quote mark.
absl::StatusOr<Dialect> FindDialect(RecordInput& input, Format format);

// Tells whether the quote marks in a TSV file enclose fields or are plain text.
class QuotingJudge {
 public:
  // Takes note of a row with no quote marks.
  void NoteRow(std::string_view text);

  // The next record of `input` has the file's first quote mark. `width` is the number of columns,
  // or 0 if this record is the one that sets it.
  absl::StatusOr<bool> QuotesEncloseFields(RecordInput& input, Dialect dialect, size_t width);

 private:
  // Spreadsheets quote every field that has their locale's list separator.
  bool commas_explain_quotes_ = true;
  bool semicolons_explain_quotes_ = true;
  // Other programs quote whole columns.
  bool column_is_always_quoted_ = true;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_DIALECT_H_
