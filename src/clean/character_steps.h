// The steps that change single characters and may change the length of a row.
#ifndef TEXTMILL_SRC_CLEAN_CHARACTER_STEPS_H_
#define TEXTMILL_SRC_CLEAN_CHARACTER_STEPS_H_

#include <cstddef>

#include "absl/status/status.h"
#include "clean/char_set.h"
#include "clean/normal_form.h"
#include "clean/row_editor.h"
#include "textmill/cleaner.h"

namespace textmill::clean {

// The only step that takes text that is not UTF-8. Returns how many rows had some.
size_t ReplaceInvalidBytes(RowEditor& rows);

void StripBackslashes(RowEditor& rows);

class CharacterSteps {
 public:
  // `options` are resolved.
  explicit CharacterSteps(const CleanOptions& options);

  // Strips controls, normalizes and strips accents, as far as the options ask.
  absl::Status Simplify(RowEditor& rows, NormalFormMemo& memo) const;

  // Lower-cases the few characters that CharacterMap cannot. Only with the option `lowercase`.
  // Whether there were any.
  bool LowercaseIrregular(RowEditor& rows) const;

 private:
  NormalForm form_;
  // Each is empty if its step is off.
  CharSet controls_;
  CharSet maybe_not_normal_;
  CharSet accented_;
  CharSet irregular_;
};

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_CHARACTER_STEPS_H_
