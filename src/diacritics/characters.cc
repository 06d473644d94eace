#include "diacritics/characters.h"

#include <algorithm>

#include "diacritics/marks.h"
#include "tokenize/characters.h"

namespace textmill::diacritics {
namespace {

constexpr char32_t kDaggerAlef = 0x0670;
constexpr char32_t kAlefWasla = 0x0671;
constexpr char32_t kZeroWidthSpace = 0x200B;

constexpr bool IsWithin(char32_t c, char32_t first, char32_t last) {
  return c - first <= last - first;
}

constexpr bool IsForm(char32_t c) {
  return IsWithin(c, 0xFB50, 0xFDFF) || IsWithin(c, 0xFE70, 0xFEFC);
}

std::string_view CategoryName(char32_t c) {
  return tokenize::kCategoryNames.substr(2 * tokenize::CategoryOf(tokenize::TraitsOf(c)), 2);
}

bool IsWordCharacter(char32_t c) {
  const tokenize::Traits traits = tokenize::TraitsOf(c);
  return tokenize::IsLetter(traits) || tokenize::IsNumber(traits) || c == '_' || c == '\'';
}

Kind LiteralKindOf(char32_t c) {
  if (c == ' ' || (IsWithin(c, '\t', '\r') && c != '\n')) return Kind::kSpace;
  return IsWordCharacter(c) || c == kDaggerAlef ? Kind::kWord : Kind::kPunctuation;
}

}  // namespace

Kind KindOf(char32_t c, Spelling spelling) {
  if (IsMark(c)) return Kind::kMark;
  if (spelling == Spelling::kLiteral) return LiteralKindOf(c);
  const std::string_view category = CategoryName(c);
  if (IsWhiteSpace(c) || c == kZeroWidthSpace || category == "Cc") return Kind::kSpace;
  if (category[0] == 'M') return Kind::kSign;
  if (category == "Cf") {
    // The others are seen, such as the end of a verse.
    const auto grapheme_class = tokenize::GraphemeClassOf(tokenize::TraitsOf(c));
    return grapheme_class == tokenize::GraphemeClass::kPrepend ? Kind::kPunctuation
                                                               : Kind::kInvisible;
  }
  // Unicode counts tatweel, the small waw and yeh, and the forms of marks as letters.
  if (IsArabic(c) &&
      (category == "Lm" || (category == "Lo" && IsForm(c) && PartsOfForm(c).empty()))) {
    return Kind::kSign;
  }
  return IsWordCharacter(c) ? Kind::kWord : Kind::kPunctuation;
}

bool IsWhiteSpace(char32_t c) {
  return (tokenize::TraitsOf(c) & tokenize::kSpace) != 0 || IsWithin(c, 0x1C, 0x1F);
}

bool IsArabic(char32_t c) {
  return IsWithin(c, 0x0600, 0x06FF) || IsWithin(c, 0x0750, 0x077F) ||
         IsWithin(c, 0x0870, 0x08FF) || IsForm(c);
}

bool IsArabicLetter(char32_t c) {
  return IsBasicLetter(c) || (IsArabic(c) && CategoryName(c) == "Lo");
}

std::span<const char32_t> PartsOfForm(char32_t c) {
  if (!IsForm(c)) return {};
  const std::span<const char32_t> parts = tokenize::DecompositionOf(c, /*compatible=*/true);
  return std::ranges::any_of(parts, IsArabicLetter) ? parts : std::span<const char32_t>();
}

char32_t Folded(char32_t c) {
  if (IsWithin(c, 0x0660, 0x0669) || IsWithin(c, 0x06F0, 0x06F9)) return '0' + c % 16;
  return c == kAlefWasla ? kAlef : c;
}

}  // namespace textmill::diacritics
