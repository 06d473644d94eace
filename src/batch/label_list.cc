#include "batch/label_list.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

#include "core/json_reader.h"
#include "core/status.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

// The length of the string in quotes that `text` starts with, or 0 if it is not closed.
size_t QuotedLength(std::string_view text) {
  for (size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == text[0]) return i + 1;
  }
  return 0;
}

// Respells what Python's strings have and JSON's do not.
std::string AsJsonString(std::string_view inner) {
  std::string json = "\"";
  while (!inner.empty()) {
    std::string_view part = inner.substr(0, inner[0] == '\\' ? 2 : 1);
    const size_t digits = part == "\\x" ? 2 : part == "\\U" ? 8 : 0;
    const std::string_view hex = inner.substr(part.size(), digits);
    uint32_t code = 0;
    if (digits != 0 && std::from_chars(hex.begin(), hex.end(), code, 16).ptr == hex.end() &&
        hex.size() == digits && code <= 0x10FFFF) {
      char utf8[4];
      json += code < 0x100 ? Concat("\\u00", hex.substr(digits - 2))
                           : std::string(utf8, EncodeUtf8(code, utf8));
      part = inner.substr(0, 2 + digits);
    } else {
      json += part == "\\'" ? "'" : part == "\"" ? "\\\"" : part;
    }
    inner.remove_prefix(part.size());
  }
  return json + '"';
}

std::optional<std::string> Unquote(std::string_view quoted) {
  const std::string_view inner = quoted.substr(1, quoted.size() - 2);
  if (!inner.contains('\\')) return std::string(inner);
  simdjson::dom::parser parser;
  std::string_view text;
  const simdjson::error_code error = parser.parse(AsJsonString(inner)).get(text);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  return error ? std::nullopt : std::optional<std::string>(text);
}

std::optional<Strings> ParseBracketed(std::string_view rest) {
  // NumPy prints numbers with only spaces between them. Words may have spaces of their own.
  const bool numbers = rest.find_first_not_of("0123456789+-.eE \t\r\n") == std::string_view::npos;
  const std::string_view ends = numbers ? kSpace : ",";
  Strings items;
  while (!(rest = WithoutOuterSpace(rest)).empty()) {
    const bool quoted = rest[0] == '"' || rest[0] == '\'';
    const std::string_view item =
        rest.substr(0, quoted ? QuotedLength(rest) : rest.find_first_of(ends));
    const std::string_view bare = WithoutOuterSpace(item);
    if (item.empty()) return std::nullopt;
    if (!quoted && (bare.find_first_of("[]{}") != std::string_view::npos || bare == "null" ||
                    bare.starts_with(':'))) {
      return std::nullopt;
    }
    const std::optional<std::string> text = quoted ? Unquote(item) : std::string(bare);
    if (!text) return std::nullopt;
    items.push_back(*text);
    rest = WithoutOuterSpace(rest.substr(item.size()));
    if (rest.starts_with(',')) rest.remove_prefix(1);
  }
  return items;
}

// Other brackets than square ones may be part of a class's name.
bool IsTupleOrSet(std::string_view cell) {
  if (!(cell.starts_with('(') && cell.ends_with(')')) &&
      !(cell.starts_with('{') && cell.ends_with('}'))) {
    return false;
  }
  if (cell.size() == 2 || cell[1] == '"' || cell[1] == '\'') return true;
  return cell.find_first_not_of("0123456789+-.e, ", 1) == cell.size() - 1 &&
         (cell[0] == '{' || cell.contains(','));
}

}  // namespace

std::string_view WithoutOuterSpace(std::string_view text) {
  const auto is_space = [](char c) { return c <= ' ' && kSpace.contains(c); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

absl::StatusOr<Strings> ParseLabelList(std::string_view cell, std::string_view separator) {
  cell = WithoutOuterSpace(cell);
  if (cell == "set()") return Strings();
  if (const bool square = cell.starts_with('['); square || IsTupleOrSet(cell)) {
    std::optional<Strings> items;
    if (!square || cell.ends_with(']')) items = ParseBracketed(cell.substr(1, cell.size() - 2));
    if (!items) return InvalidArgument("the label ", Quote(cell), " is not a flat list");
    return *std::move(items);
  }
  Strings items;
  while (!cell.empty()) {
    const size_t end = std::min(cell.size(), cell.find(separator));
    const std::string_view item = WithoutOuterSpace(cell.substr(0, end));
    if (!item.empty()) items.emplace_back(item);
    cell.remove_prefix(std::min(cell.size(), end + separator.size()));
  }
  return items;
}

}  // namespace textmill
