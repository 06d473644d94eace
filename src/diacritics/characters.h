// What each character is to the parser.
#ifndef TEXTMILL_SRC_DIACRITICS_CHARACTERS_H_
#define TEXTMILL_SRC_DIACRITICS_CHARACTERS_H_

#include <span>

#include "textmill/diacritics_options.h"

namespace textmill::diacritics {

enum class Kind {
  kSpace,
  kInvisible,  // Joiners and direction marks.
  kSign,       // Tatweel, and combining marks other than the eight.
  kMark,
  kWord,
  kPunctuation,
};

Kind KindOf(char32_t c, Spelling spelling);

// As Python's str.isspace().
bool IsWhiteSpace(char32_t c);

// Of the Arabic blocks, presentation forms included.
bool IsArabic(char32_t c);

// What can carry marks: the letters of Arabic, Persian, Urdu and the like.
bool IsArabicLetter(char32_t c);

// The plain characters of a presentation form of letters. Empty for any other character.
std::span<const char32_t> PartsOfForm(char32_t c);

// Alef for alef wasla, ASCII for Arabic-Indic digits, and else `c`.
char32_t Folded(char32_t c);

constexpr bool IsHamzaOrMadda(char32_t c) { return c - 0x0653 < 3; }

}  // namespace textmill::diacritics

#endif  // TEXTMILL_SRC_DIACRITICS_CHARACTERS_H_
