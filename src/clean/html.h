#ifndef TEXTMILL_SRC_CLEAN_HTML_H_
#define TEXTMILL_SRC_CLEAN_HTML_H_

#include "clean/row_editor.h"
#include "textmill/cleaner.h"

namespace textmill::clean {

// Both return the rows that they change.

// Decodes `&name;` and `&#number;` if `with_ampersand`, and those whose & has become a space as
// `bare` says. The semicolon is required, so that the query of a link stays whole.
RowEditor::RowSet DecodeEntities(RowEditor& rows, bool with_ampersand, BareEntities bare);

// Drops tags, comments, scripts and styles from the `chosen` rows. What only looks like a tag, as
// in `a<b and c>d` or `vector<int>`, stays.
RowEditor::RowSet StripTags(RowEditor& rows, RowEditor::RowSet chosen = RowEditor::RowSet().set());

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_HTML_H_
