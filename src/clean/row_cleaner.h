#ifndef TEXTMILL_SRC_CLEAN_ROW_CLEANER_H_
#define TEXTMILL_SRC_CLEAN_ROW_CLEANER_H_

#include <cstddef>
#include <cstdint>

#include "absl/status/statusor.h"
#include "clean/fused_steps.h"
#include "clean/normal_form.h"
#include "clean/plan.h"
#include "clean/row_editor.h"
#include "clean/scratch.h"
#include "textmill/cleaner.h"

namespace textmill::clean {

// Takes runs of rows through the steps, on one thread.
class RowCleaner {
 public:
  // `options` are resolved. They and `plan` must outlive this.
  RowCleaner(const CleanOptions& options, const Plan& plan, bool aligned)
      : options_(options), plan_(plan), aligned_(aligned), rows_(aligned) {}

  // Cleans one or more of the first rows and returns their number. Appends them to `out`, and
  // writes where each ends in it to `ends`. An error is about any of them.
  absl::StatusOr<size_t> CleanRun(TextColumn texts, TracedText& out, int64_t* ends);

  int64_t rows_repaired() const { return rows_repaired_; }

 private:
  absl::Status CheckUtf8();
  void RunHtmlSteps();
  absl::Status RunPatternSteps();
  void MapCharacters();
  // Appends what stays of the mapped rows to `out`, and moves the ends of `rows_` there.
  void PackRows(bool with_spaces_after, TracedText& out);
  // Appends the rows as they are in `bytes`, and moves their ends too.
  void CopyRows(const char* bytes, TracedText& out);

  const CleanOptions& options_;
  const Plan& plan_;
  const bool aligned_;
  RowEditor rows_;
  NormalFormMemo normal_forms_;
  MappedText mapped_;
  Bitmap kept_;
  bool expects_irregular_ = false;  // So that Turkish, with its İ, is not mapped twice.
  TracedText with_markers_;
  int64_t rows_repaired_ = 0;
};

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_ROW_CLEANER_H_
