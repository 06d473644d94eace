#include "tokenize/characters.h"

#include <algorithm>
#include <utility>

namespace textmill::tokenize {
namespace {

struct Composition {
  char32_t first;
  char32_t second;
  char32_t composed;
};

#include "tokenize/tables/character_tables.inc"

std::span<const char32_t> Mapped(uint16_t index) { return {kMapped + index + 1, kMapped[index]}; }

// The rules of UAX 29 that look at two neighbours alone.
bool JoinsGrapheme(GraphemeClass left, GraphemeClass right) {
  using enum GraphemeClass;
  if (left == kControl || right == kControl) return false;
  if (right == kExtend || right == kZeroWidthJoiner || right == kSpacingMark) return true;
  if (left == kL) return right == kL || right == kV || right == kLv || right == kLvt;
  if (left == kLv || left == kV) return right == kV || right == kT;
  if (left == kLvt || left == kT) return right == kT;
  return left == kPrepend;
}

}  // namespace

const TraitTables kTraitTables{kAsciiTraits, kTraitSets, kTraitSetOf};

size_t LeadingSpace(std::string_view text) {
  size_t length = 0;
  for (const char* cursor = text.data(); length < text.size() && (NextTraits(cursor) & kSpace);) {
    length = cursor - text.data();
  }
  return length;
}

size_t TrailingSpace(std::string_view text) {
  std::string_view rest = text;
  while (!rest.empty() && (TraitsOf(LastCharacter(rest)) & kSpace)) {
    rest = rest.substr(0, CharStartAtOrBefore(rest, rest.size() - 1));
  }
  return text.size() - rest.size();
}

std::span<const char32_t> LowerOf(char32_t c) { return Mapped(kLowerOf[c]); }

std::span<const char32_t> DecompositionOf(char32_t c, bool compatible) {
  return Mapped(compatible ? kCompatibleOf[c] : kCanonicalOf[c]);
}

uint8_t CombiningClassOf(char32_t c) { return kCombiningClassOf[c]; }

char32_t CompositionOf(char32_t first, char32_t second) {
  const auto key = [](const Composition& entry) { return std::pair(entry.first, entry.second); };
  const std::pair wanted(first, second);
  const Composition* found = std::ranges::lower_bound(kCompositions, wanted, {}, key);
  return found != std::end(kCompositions) && key(*found) == wanted ? found->composed : 0;
}

size_t GraphemeLength(std::string_view text) {
  using enum GraphemeClass;
  if (text.starts_with("\r\n")) return 2;
  const char* cursor = text.data();
  Traits traits = NextTraits(cursor);
  bool in_emoji = false;
  bool in_conjunct = false;
  bool linked = false;
  bool half_a_flag = false;
  while (cursor < text.data() + text.size()) {
    const GraphemeClass left = GraphemeClassOf(traits);
    const bool emoji_joiner = in_emoji && left == kZeroWidthJoiner;
    in_emoji = left == kPictograph || (in_emoji && left == kExtend);
    const bool extends_conjunct = in_conjunct && (traits & (kConjunctLinker | kConjunctExtend));
    linked = extends_conjunct && (linked || (traits & kConjunctLinker));
    in_conjunct = left == kConsonant || extends_conjunct;
    half_a_flag = left == kRegionalIndicator && !half_a_flag;

    const char* next = cursor;
    traits = NextTraits(next);
    const GraphemeClass right = GraphemeClassOf(traits);
    if (!JoinsGrapheme(left, right) && !(emoji_joiner && right == kPictograph) &&
        !(linked && right == kConsonant) && !(half_a_flag && right == kRegionalIndicator)) {
      break;
    }
    cursor = next;
  }
  return cursor - text.data();
}

}  // namespace textmill::tokenize
