// The steps that nearly every row takes: letter case, punctuation, single stopwords and spaces.
#ifndef TEXTMILL_SRC_CLEAN_FUSED_STEPS_H_
#define TEXTMILL_SRC_CLEAN_FUSED_STEPS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "clean/characters.h"
#include "clean/row_editor.h"
#include "clean/word_set.h"

namespace textmill::clean {

struct CharacterRules {
  bool lowercase = false;
  bool strip_punctuation = false;
  bool ascii_only = false;
  bool collapse_whitespace = false;
  // What stands for a word character that ascii_only blanks. kGlue keeps the rest of its word, such
  // as the "ve" of "naïve", from being taken for a stopword.
  uint8_t blanked_letter = ' ';

  // Whether a character outside ASCII becomes a space.
  bool Blanks(uint16_t flags) const {
    if (ascii_only) return true;
    if ((flags & kSpaceChar) != 0) return collapse_whitespace;
    return strip_punctuation && (flags & kWordChar) == 0;
  }
};

inline constexpr uint8_t kGlue = 0xFF;

// The fused steps read and write up to this many bytes past the end of their own buffers.
inline constexpr size_t kSlack = 128;

// What a row may need besides the fused steps.
enum Hint : unsigned {
  kHasWideCharacters = 1 << 0,
  kMayHaveHtml = 1 << 1,
  kMayHaveHttp = 1 << 2,
};

// The code for one kind of CPU.
struct FusedSteps {
  // Copies `text` to `mapped`, byte for byte, with `rules` applied to its ASCII. Returns Hints.
  unsigned (*map_ascii)(std::string_view text, const CharacterRules& rules, char* mapped);

  // Then applies them to the other characters. False if one needs LowercaseIrregular() first.
  bool (*map_wide)(std::string_view text, const CharacterRules& rules, char* mapped);

  // Writes the words of `mapped` that are not `stopwords` with one space between them, and returns
  // the size. `mapped` has a space before it. `stopwords` may be null, and so may both origins.
  size_t (*join_words)(char* mapped, size_t size, const WordSet* stopwords, char* out,
                       const Origin* origins, Origin* out_origins);
};

FusedSteps FusedStepsForThisCpu();

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_FUSED_STEPS_H_
