// A model's numbers for characters and for classes.
#ifndef TEXTMILL_SRC_DIACRITICS_TABLES_H_
#define TEXTMILL_SRC_DIACRITICS_TABLES_H_

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "absl/status/statusor.h"
#include "diacritics/marks.h"
#include "textmill/diacritics_options.h"

namespace textmill::diacritics {

Strings StandardLetters(Layout layout);
Strings StandardClasses();

class LetterTable {
 public:
  static absl::StatusOr<LetterTable> Create(const Strings& letters, int16_t unknown_id);

  int16_t operator[](char32_t c) const { return c < low_.size() ? low_[c] : HighId(c); }

 private:
  [[gnu::cold]] int16_t HighId(char32_t c) const;

  std::array<int16_t, 0x800> low_{};
  std::map<char32_t, int16_t> high_;
  int16_t unknown_id_ = 0;
};

struct ClassTable {
  static absl::StatusOr<ClassTable> Create(const Strings& classes, int8_t pad_label);

  std::array<int8_t, 16> label_of_class{};
  uint16_t unlisted = 0;  // A bit for each class that has no label.
  std::vector<Class> class_of_label;
};

}  // namespace textmill::diacritics

#endif  // TEXTMILL_SRC_DIACRITICS_TABLES_H_
