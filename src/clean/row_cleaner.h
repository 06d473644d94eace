#ifndef TEXTMILL_SRC_CLEAN_ROW_CLEANER_H_
#define TEXTMILL_SRC_CLEAN_ROW_CLEANER_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "clean/fused_steps.h"
#include "clean/plan.h"
#include "clean/row_editor.h"
#include "textmill/cleaner.h"

namespace textmill::clean {

// Takes rows through the steps, on one thread. The first fused step runs at once and tells which
// of the other steps a row may need; it runs again only if one of those edits the row.
class RowCleaner {
 public:
  // `options` are resolved. They and `plan` must outlive this.
  RowCleaner(const CleanOptions& options, const Plan& plan, bool aligned);

  // Appends the cleaned row to `out`. After an error the object is of no more use.
  absl::Status Clean(std::string_view raw, TracedText& out);

  int64_t rows_repaired() const { return rows_repaired_; }

 private:
  char* mapped() { return mapped_.data() + kMappedOffset; }
  void MapAscii();
  // Commits the edits of a step, if it made any, and maps the new text.
  bool Remap();

  absl::Status RunOtherSteps();
  absl::Status CheckUtf8();
  void RunHtmlSteps();
  absl::Status RunCharacterSteps();
  absl::Status RunPatternSteps();
  void RunWordSteps();
  void AppendMapped(TracedText& out);

  static constexpr size_t kMappedOffset = 64;

  const CleanOptions& options_;
  const Plan& plan_;
  const FusedSteps fused_ = FusedStepsForThisCpu();
  const bool aligned_;
  RowEditor row_;
  // The row's bytes after the character rules, with a space before and kSlack bytes after them.
  Buffer<char> mapped_;
  unsigned hints_ = 0;
  TracedText with_markers_;
  int64_t rows_repaired_ = 0;
};

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_ROW_CLEANER_H_
