#include <array>
#include <charconv>
#include <optional>
#include <string_view>

#include "absl/strings/ascii.h"
#include "clean/characters.h"
#include "clean/html.h"
#include "clean/name_table.h"
#include "clean/spots.h"

namespace textmill::clean {
namespace {

struct NamedEntity {
  std::string_view name;
  std::string_view text;

  constexpr operator std::string_view() const { return name; }
};

#include "clean/tables/entities.inc"

// The names that are worth decoding without an ampersand. Most others are also words.
constexpr std::string_view kBareNames[] = {"amp",   "apos",  "gt",    "hellip", "ldquo",
                                           "lsquo", "lt",    "mdash", "nbsp",   "ndash",
                                           "quot",  "rdquo", "rsquo"};

constexpr NameTable kEntityTable(kNamedEntities);
constexpr NameTable kBareNameTable(kBareNames);

// `digits` is what follows the #.
std::optional<char32_t> NumberedCharacter(std::string_view digits) {
  const bool hex = HasWordAt(digits, 0, "x");
  digits.remove_prefix(hex ? 1 : 0);
  const char* const begin = digits.data();
  const char* const end = begin + digits.size();
  uint32_t code = 0;  // Stays 0 if the number is too large.
  if (digits.empty() || std::from_chars(begin, end, code, hex ? 16 : 10).ptr != end) {
    return std::nullopt;
  }
  if (code == 0 || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return 0xFFFD;
  return code >= 128 && code < 160 ? kWindows1252From128[code - 128] : code;
}

// The text of the entity that has `name` between its & and its semicolon, or nothing.
std::string_view Decode(std::string_view name, std::array<char, 4>& spare) {
  if (name.starts_with('#')) {
    const std::optional<char32_t> code = NumberedCharacter(name.substr(1));
    return {spare.data(), code ? EncodeUtf8(*code, spare.data()) : spare.data()};
  }
  const NamedEntity* entity = kEntityTable.Find(name);
  return entity != nullptr ? entity->text : "";
}

// Prose has one space before a word and one after its semicolon. An entity that lost its & stands
// for punctuation, and shows by a doubled space or by touching the next word.
bool IsUnlikeProse(std::string_view text, size_t name, size_t end, std::string_view decoded) {
  if (CharAt(decoded, 0).Is(kWordChar)) return false;
  return text.substr(0, name).ends_with("  ") || CharAt(text, end).Is(kWordChar);
}

// Decodes the entity that ends with the semicolon at `stop`, if there is one. One certain bare
// entity shows that the row has lost its ampersands, and sets `damaged`.
void DecodeEntityAt(RowEditor& row, size_t stop, bool with_ampersand, BareEntities bare,
                    bool& damaged) {
  const std::string_view text = row.text();
  size_t start = stop;
  while (start > 0 && absl::ascii_isalnum(text[start - 1])) --start;
  const bool numbered = start > 0 && text[start - 1] == '#';
  if (numbered) --start;
  const std::string_view name = text.substr(start, stop - start);
  const char opener = start == 0 ? ' ' : text[start - 1];
  const bool is_bare = opener == ' ' && bare != BareEntities::kNone &&
                       (numbered || kBareNameTable.Find(name) != nullptr);
  if (!is_bare && !(opener == '&' && with_ampersand)) return;
  std::array<char, 4> spare{};
  const std::string_view decoded = Decode(name, spare);
  if (decoded.empty()) return;
  if (is_bare) {
    if (CharAt(decoded, 0).code <= ' ') return;  // More likely a rank, as in "#9;".
    damaged = damaged || IsUnlikeProse(text, start, stop + 1, decoded);
    if (!damaged) return;
  }
  row.Replace(start == 0 ? 0 : start - 1, stop + 1, decoded);
}

}  // namespace

RowEditor::RowSet DecodeEntities(RowEditor& rows, bool with_ampersand, BareEntities bare) {
  SpotBytes(rows.run(), ';', ';', rows.spots());
  return rows.EditRows([&] {
    bool damaged = bare == BareEntities::kAll;
    rows.ForEachSpot([&](size_t stop) {
      DecodeEntityAt(rows, stop, with_ampersand, bare, damaged);
      return stop + 1;
    });
  });
}

}  // namespace textmill::clean
