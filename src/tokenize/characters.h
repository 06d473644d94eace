// What Hugging Face tokenizers knows of each code point. Ids must not depend on the installed ICU.
#ifndef TEXTMILL_SRC_TOKENIZE_CHARACTERS_H_
#define TEXTMILL_SRC_TOKENIZE_CHARACTERS_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "unicode/code_point_table.h"
#include "unicode/utf8_codec.h"

namespace textmill::tokenize {

// The flags below, then a Category and a GraphemeClass.
using Traits = uint32_t;

enum Trait : Traits {
  kAnyCharacter = 1 << 0,
  kSpace = 1 << 1,
  kPunctuation = 1 << 2,  // With ASCII's symbols.
  kNumeric = 1 << 3,
  kWordCharacter = 1 << 4,
  kBertControl = 1 << 5,
  kBertUnclean = 1 << 6,  // A control, or a space other than U+0020.
  kBertIdeograph = 1 << 7,
  kBertAccent = 1 << 8,
  kMark = 1 << 9,
  kHasLower = 1 << 10,
  kHasCanonical = 1 << 11,
  kHasCompatible = 1 << 12,
  kReorders = 1 << 13,
  kComposesBackward = 1 << 14,
  kNeverComposed = 1 << 15,
  kConjunctLinker = 1 << 16,
  kConjunctExtend = 1 << 17,
};

inline constexpr std::string_view kCategoryNames =
    "CnCcCfCoLlLmLoLtLuMcMeMnNdNlNoPcPdPePfPiPoPsScSkSmSoZlZpZs";

// A general category, as its index in kCategoryNames.
constexpr uint32_t CategoryOf(Traits traits) { return traits >> 22 & 31; }
constexpr bool IsLetter(Traits traits) { return CategoryOf(traits) - 4 < 5; }
constexpr bool IsNumber(Traits traits) { return CategoryOf(traits) - 12 < 3; }

enum class GraphemeClass : uint32_t {
  kOther,
  kControl,
  kExtend,
  kZeroWidthJoiner,
  kSpacingMark,
  kPrepend,
  kRegionalIndicator,
  kL,
  kV,
  kT,
  kLv,
  kLvt,
  kPictograph,
  kConsonant,
};

constexpr GraphemeClass GraphemeClassOf(Traits traits) { return GraphemeClass{traits >> 27}; }

struct TraitTables {
  const uint32_t* ascii;
  const uint32_t* sets;
  CodePointTable<uint8_t> set_of;
};
[[gnu::visibility("hidden")]] extern const TraitTables kTraitTables;

inline Traits TraitsOf(char32_t c) { return kTraitTables.sets[kTraitTables.set_of[c]]; }

// The traits of the character at `cursor`, which moves past it.
[[gnu::always_inline]] inline Traits NextTraits(const char*& cursor) {
  const auto byte = static_cast<uint8_t>(*cursor);
  if (byte >= 0x80) return TraitsOf(DecodeUtf8(cursor));
  ++cursor;
  return kTraitTables.ascii[byte];
}

// `text` must not be empty.
inline char32_t LastCharacter(std::string_view text) {
  const char* cursor = text.data() + CharStartAtOrBefore(text, text.size() - 1);
  return DecodeUtf8(cursor);
}

// The flags that any character of `text` has.
inline Traits TraitsIn(std::string_view text) {
  Traits traits = 0;
  for (const char* cursor = text.data(); cursor < text.data() + text.size();) {
    traits |= NextTraits(cursor);
  }
  return traits;
}

// How many bytes of white space `text` starts with, and ends with.
size_t LeadingSpace(std::string_view text);
size_t TrailingSpace(std::string_view text);

inline std::string_view WithoutOuterSpace(std::string_view text) {
  text.remove_prefix(LeadingSpace(text));
  return text.substr(0, text.size() - TrailingSpace(text));
}

// Each is empty if the character stays. Hangul syllables are left to arithmetic.
std::span<const char32_t> LowerOf(char32_t c);
std::span<const char32_t> DecompositionOf(char32_t c, bool compatible);

uint8_t CombiningClassOf(char32_t c);

// 0 if the two do not compose.
char32_t CompositionOf(char32_t first, char32_t second);

// The length of the extended grapheme cluster that `text` starts with.
size_t GraphemeLength(std::string_view text);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_CHARACTERS_H_
