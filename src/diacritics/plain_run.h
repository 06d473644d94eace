// The fast way through most of a text: basic letters with well-formed marks.
#ifndef TEXTMILL_SRC_DIACRITICS_PLAIN_RUN_H_
#define TEXTMILL_SRC_DIACRITICS_PLAIN_RUN_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace textmill::diacritics {

// Where the next unit goes. Each array needs room for kPlainRunSlack more than the text can fill.
struct UnitCursor {
  char32_t* bases;
  uint32_t* offsets;
  uint8_t* labels;
  char* letters;
};
inline constexpr size_t kPlainRunSlack = 16;

struct PlainRun {
  size_t end;
  size_t units;
};

// Takes such letters from line[begin], which must not be a mark. Without SIMD it takes none.
PlainRun ReadPlainRun(std::string_view line, size_t begin, const UnitCursor& out);

}  // namespace textmill::diacritics

#endif  // TEXTMILL_SRC_DIACRITICS_PLAIN_RUN_H_
