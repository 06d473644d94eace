// Each function gives the offset of the first sign of damage in valid UTF-8, or npos.
#ifndef TEXTMILL_SRC_PROFILE_FINDINGS_DAMAGE_H_
#define TEXTMILL_SRC_PROFILE_FINDINGS_DAMAGE_H_

#include <cstddef>
#include <string_view>

#include "clean/row_editor.h"

namespace textmill::findings {

// A tag or an entity that the cleaner would take out. `editor` is scratch memory.
size_t FindHtml(std::string_view text, clean::RowEditor& editor);

// The rows of a run in which FindHtml() finds something. Edits them.
clean::RowEditor::RowSet RowsWithHtml(clean::RowEditor& editor);

// U+FFFD, a C1 control, or UTF-8 that was once read as Latin-1 or windows-1252.
size_t FindMisdecoding(std::string_view text);

}  // namespace textmill::findings

#endif  // TEXTMILL_SRC_PROFILE_FINDINGS_DAMAGE_H_
