// Links, e-mail addresses and numbers, and the placeholders that may replace them.
#ifndef TEXTMILL_SRC_CLEAN_PATTERNS_H_
#define TEXTMILL_SRC_CLEAN_PATTERNS_H_

#include "clean/char_set.h"
#include "clean/row_editor.h"
#include "textmill/cleaner.h"

namespace textmill::clean {

// These drop each match or, for CleanAction::kReplace, put a marker in its place.
void RemoveLinks(RowEditor& rows, LinkRule rule, CleanAction action);
void RemoveEmails(RowEditor& rows, CleanAction action);
void RemoveNumbers(RowEditor& rows, const CharSet& digits, CleanAction action);

// Turns the markers into the placeholders of `options`.
void ExpandMarkers(RowEditor& rows, const CleanOptions& options);

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_PATTERNS_H_
