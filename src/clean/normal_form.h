#ifndef TEXTMILL_SRC_CLEAN_NORMAL_FORM_H_
#define TEXTMILL_SRC_CLEAN_NORMAL_FORM_H_

#include <array>
#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "clean/characters.h"
#include "clean/row_editor.h"
#include "textmill/cleaner.h"

namespace textmill::clean {

// ICU's recent answers for one normal form. Text asks the same few questions again and again.
struct NormalFormAnswers {
  struct Piece {
    std::array<uint64_t, 2> bytes;  // Then zeros.
    std::array<char, 15> normal;
    uint8_t normal_size;  // 0 if the piece is normal.
  };

  std::array<Piece, 1024> pieces;
  std::array<uint32_t, 128> attaches;  // Twice a character, plus 1 if it attaches to the last one.
};

// Null until there is a question.
using NormalFormMemo = std::unique_ptr<NormalFormAnswers>;

constexpr CharFlag MayChangeIn(NormalForm form) {
  return form == NormalForm::kNfc ? kMayChangeInNfc : kMayChangeInNfkc;
}

// The spots of `rows` include the characters that may change in `form`. More than 64 marks on one
// letter are normalized 64 at a time.
absl::Status NormalizeSpots(RowEditor& rows, NormalForm form, NormalFormMemo& memo);

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_NORMAL_FORM_H_
