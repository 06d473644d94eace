#ifndef TEXTMILL_SRC_PROFILE_FINDINGS_COLUMN_CHOICE_H_
#define TEXTMILL_SRC_PROFILE_FINDINGS_COLUMN_CHOICE_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "textmill/findings.h"

namespace textmill::findings {

struct ChosenColumns {
  Strings text;  // None stands for a reader's default.
  Strings pair;
  std::optional<std::string> label;
};

// The columns that `options` names, and for the rest those that a user would name. Leaves a dataset
// that can be read only once unread.
absl::StatusOr<ChosenColumns> ChooseColumns(const Dataset& dataset, const ReadOptions& read,
                                            const FindingsOptions& options);

}  // namespace textmill::findings

#endif  // TEXTMILL_SRC_PROFILE_FINDINGS_COLUMN_CHOICE_H_
