#include "unicode/utf8_codec.h"

#include <simdjson.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "core/short_format.h"

namespace textmill {

bool IsValidUtf8(std::string_view text) {
  return text.empty() || simdjson::validate_utf8(text.data(), text.size());
}

size_t ValidCharLength(std::string_view text) {
  if (text.empty()) return 0;
  const auto size = static_cast<int32_t>(std::min<size_t>(text.size(), U8_MAX_LENGTH));
  int32_t length = 0;
  UChar32 c = 0;
  U8_NEXT(text.data(), length, size, c);  // NOLINT(bugprone-*): ICU's macro.
  return c < 0 ? 0 : length;
}

size_t FirstInvalidUtf8(std::string_view text) {
  size_t offset = 0;
  while (const size_t length = ValidCharLength(text.substr(offset))) offset += length;
  return offset;
}

std::string ReplaceInvalidUtf8(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (true) {
    const size_t valid = FirstInvalidUtf8(text);
    out += text.substr(0, valid);
    if (valid == text.size()) return out;
    out += "\uFFFD";
    text.remove_prefix(valid + 1);
  }
}

absl::Status InvalidUtf8Error(std::string_view text) {
  const size_t offset = FirstInvalidUtf8(text);
  return absl::InvalidArgumentError(ShortFormat(
      "invalid UTF-8 at byte %d (0x%02X); set invalid_utf8 to replace to go on with U+FFFD", offset,
      static_cast<uint8_t>(text[offset])));
}

}  // namespace textmill
