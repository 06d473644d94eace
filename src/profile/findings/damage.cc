#include "profile/findings/damage.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "clean/characters.h"
#include "clean/html.h"
#include "profile/findings/scripts.h"

namespace textmill::findings {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// Bytes 0x80 to 0x9F of windows-1252, with a control for each that it leaves out.
constexpr std::u32string_view kWindowsHighRow = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";

// A character whose bytes were each read as a character of their own.
struct Garbled {
  char32_t meant;
  size_t end;
};

std::optional<Garbled> GarbledAt(std::string_view text, size_t offset) {
  clean::Char c = clean::CharAt(text, offset);
  if (c.code < 0xC2 || c.code > 0xF4) return std::nullopt;
  char bytes[4] = {static_cast<char>(c.code)};
  const size_t length = std::countl_one(static_cast<uint8_t>(c.code));
  for (size_t i = 1; i < length; ++i) {
    c = clean::CharAt(text, c.end);
    if (c.code < 0x80) return std::nullopt;
    const size_t place = c.code < 0xC0 ? c.code - 0x80 : kWindowsHighRow.find(c.code);
    if (place == kNowhere) return std::nullopt;
    bytes[i] = static_cast<char>(0x80 + place);
  }
  if (ValidCharLength({bytes, length}) == 0) return std::nullopt;
  const char* cursor = bytes;
  return Garbled{DecodeUtf8(cursor), c.end};
}

// Sound text also has letters before marks that happen to spell a character, as in „groß“, "IRMÃ”"
// or "café…»", so each rule asks for something that it does not do.
bool IsGarbled(std::string_view text, size_t offset) {
  const std::optional<Garbled> garbled = GarbledAt(text, offset);
  if (!garbled) return false;
  const char32_t meant = garbled->meant;
  const clean::Char before = clean::CharBefore(text, offset);
  if (meant < 0x100) {
    const char32_t mark = clean::CharBefore(text, garbled->end).code;
    const bool ends_word = std::u32string_view(U"\u00A0»”“’…–—®™").find(mark) != kNowhere &&
                           !clean::CharAt(text, garbled->end).Is(clean::kWordChar);
    return !(ends_word && before.Is(clean::kHasLowercase));
  }
  const bool is_symbol = (meant >= 0x2000 && meant < 0x2800) || meant == 0xFEFF ||
                         meant == 0xFFFD || (meant >= 0x1F000 && meant < 0x1FB00);
  const bool is_capital_inside_word =
      meant < 0x780 && before.code < 0x80 && absl::ascii_islower(before.code);
  const Script script = ScriptOf(meant);
  if (is_symbol || (is_capital_inside_word && script == kLatin)) return true;
  const std::optional<Garbled> next = GarbledAt(text, garbled->end);
  return next && script != kNoScript && ScriptOf(next->meant) == script;
}

}  // namespace

clean::RowEditor::RowSet RowsWithHtml(clean::RowEditor& editor) {
  const clean::RowEditor::RowSet tagged = clean::StripTags(editor);
  return tagged | clean::DecodeEntities(editor, true, BareEntities::kCertain);
}

size_t FindHtml(std::string_view text, clean::RowEditor& editor) {
  editor.Reset(std::span(&std::as_const(text), 1));
  if (clean::StripTags(editor).none() &&
      clean::DecodeEntities(editor, true, BareEntities::kCertain).none()) {
    return kNowhere;
  }
  return std::ranges::mismatch(text, editor.run().substr(0, editor.ends()[0])).in1 - text.begin();
}

size_t FindMisdecoding(std::string_view text) {
  size_t first = text.find("\uFFFD");
  for (size_t at = 0; (at = text.find('\xC2', at)) < first; ++at) {
    if (static_cast<uint8_t>(text[at + 1]) < 0xA0) first = at;
  }
  for (size_t at = 0; (at = text.find('\xC3', at)) < first; ++at) {
    if (IsGarbled(text, at)) first = at;
  }
  return first;
}

}  // namespace textmill::findings
