#ifndef TEXTMILL_SRC_CLEAN_REPLACEMENT_H_
#define TEXTMILL_SRC_CLEAN_REPLACEMENT_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "clean/char_set.h"
#include "clean/row_editor.h"

namespace re2 {
class RE2;
}

namespace textmill::clean {

// A user's pattern and what replaces its matches.
class Replacement {
 public:
  static absl::StatusOr<Replacement> Create(const std::string& pattern, const std::string& rewrite);

  // Finds the matches that RE2::GlobalReplace() does. Fails if one splits a character, as \C can.
  absl::Status Apply(RowEditor& rows) const;

 private:
  absl::Status ApplyToRow(RowEditor& row) const;

  std::shared_ptr<const re2::RE2> pattern_;
  CharSet needed_;  // Unless it is empty, only a row with one of these can match.
  std::string rewrite_;
  int groups_ = 0;  // Those that `rewrite_` uses, and the whole match.
};

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_REPLACEMENT_H_
