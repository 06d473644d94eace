// The steps that change single characters and may change the length of a row.
#ifndef TEXTMILL_SRC_CLEAN_CHARACTER_STEPS_H_
#define TEXTMILL_SRC_CLEAN_CHARACTER_STEPS_H_

#include "absl/status/status.h"
#include "clean/fused_steps.h"
#include "clean/row_editor.h"
#include "textmill/cleaner.h"

namespace textmill::clean {

// The only step that takes text that is not UTF-8.
void ReplaceInvalidBytes(RowEditor& row);

// Strips controls, normalizes and strips accents, as far as the resolved `options` ask, and commits
// each. More than 64 marks on one letter are normalized 64 at a time.
absl::Status SimplifyCharacters(RowEditor& row, const CleanOptions& options);

void StripBackslashes(RowEditor& row);

// Lower-cases the few characters that FusedSteps::map_wide cannot.
void LowercaseIrregular(RowEditor& row);

// Puts one space for each character outside ASCII that `rules` blank, where FusedSteps::map_wide
// would put one for each of its bytes.
void BlankWideCharacters(RowEditor& row, const CharacterRules& rules);

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_CHARACTER_STEPS_H_
