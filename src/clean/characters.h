// What the cleaner knows about a character, all of it from Unicode 15.
#ifndef TEXTMILL_SRC_CLEAN_CHARACTERS_H_
#define TEXTMILL_SRC_CLEAN_CHARACTERS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "unicode/code_point_table.h"
#include "unicode/utf8_codec.h"

namespace textmill::clean {

enum CharFlag : uint16_t {
  kWordChar = 1 << 0,       // A letter, a number, or a mark that is no part of an emoji.
  kRegexWordChar = 1 << 1,  // Python's \w: a letter, a number or the underscore.
  kSpaceChar = 1 << 2,      // Python's \s.
  kDigitChar = 1 << 3,
  kControlChar = 1 << 4,  // Cc or Cf, except spaces and the two joiners that spelling needs.
  kAccentChar = 1 << 5,   // A mark from the blocks of combining diacritics.
  kCased = 1 << 6,
  kCaseIgnorable = 1 << 7,
  kHasLowercase = 1 << 8,
  kIrregularLowercase = 1 << 9,  // It changes length, or depends on the neighbours.
  kMayChangeInNfc = 1 << 10,
  kMayChangeInNfkc = 1 << 11,
};

extern const CodePointTable<uint16_t> kCharFlags;
// What to add to a character for its simple lower case.
extern const CodePointTable<int32_t> kCharLowercaseStep;
// The letter without its accents, or 0 if it has none.
extern const CodePointTable<uint16_t> kCharBaseLetter;

// Until the last step a placeholder is one byte from here up. UTF-8 never has such a byte, so no
// other step can change a placeholder, and no input can pose as one.
inline constexpr uint8_t kFirstMarker = 0xF8;

struct Char {
  char32_t code = 0;
  size_t begin = 0;
  size_t end = 0;
  uint16_t flags = 0;

  bool Is(unsigned any_flag) const { return (flags & any_flag) != 0; }
};

// The character that starts at `offset`. The end of the text reads as an empty space, and a marker
// as U+FFFC with no flags.
[[gnu::always_inline]] inline Char CharAt(std::string_view text, size_t offset) {
  if (offset == text.size()) return {' ', offset, offset, kSpaceChar};
  const auto byte = static_cast<uint8_t>(text[offset]);
  // ASCII is the table's first block.
  if (byte < 0x80) return {byte, offset, offset + 1, kCharFlags.values[byte]};
  if (byte >= kFirstMarker) return {0xFFFC, offset, offset + 1, 0};
  const char* cursor = text.data() + offset;
  const char32_t code = DecodeUtf8(cursor);
  return {code, offset, static_cast<size_t>(cursor - text.data()), kCharFlags[code]};
}

// The character that ends at `offset`. The start of the text reads as an empty space.
inline Char CharBefore(std::string_view text, size_t offset) {
  if (offset == 0) return {' ', 0, 0, kSpaceChar};
  return CharAt(text, CharStartAtOrBefore(text, offset - 1));
}

// The end of the run of characters from `offset` on that satisfy `accepts`.
template <class Predicate>
size_t EndOfRun(std::string_view text, size_t offset, Predicate accepts) {
  while (offset < text.size()) {
    const Char c = CharAt(text, offset);
    if (!accepts(c)) break;
    offset = c.end;
  }
  return offset;
}

// The lower case of the Σ `c` of `text`, which differs at the end of a word.
char32_t LowercaseSigma(std::string_view text, Char c);

// Appends the full lower case of `c`, which is a character of `text`.
void AppendLowercase(std::string_view text, Char c, std::string& out);

// Whether `text` has `word`, which is in lower case, at `offset`, in any ASCII letter case.
inline bool HasWordAt(std::string_view text, size_t offset, std::string_view word) {
  if (text.size() - offset < word.size()) return false;
  for (const char wanted : word) {
    const char byte = text[offset++];
    if ((byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte) != wanted) return false;
  }
  return true;
}

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_CHARACTERS_H_
