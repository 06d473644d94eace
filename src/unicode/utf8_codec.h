#ifndef TEXTMILL_SRC_UNICODE_UTF8_CODEC_H_
#define TEXTMILL_SRC_UNICODE_UTF8_CODEC_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace textmill {

bool IsValidUtf8(std::string_view text);

// The length of the character that `text` starts with, or 0 if it does not start with one.
size_t ValidCharLength(std::string_view text);

// The offset of the first byte that is not part of a character, or text.size().
size_t FirstInvalidUtf8(std::string_view text);

// `text` with one U+FFFD for each invalid byte.
std::string ReplaceInvalidUtf8(std::string_view text);

// Names the first invalid byte of `text`, which must have one, and the option that lets it pass.
absl::Status InvalidUtf8Error(std::string_view text);

inline std::string_view WithoutByteOrderMark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

constexpr bool IsContinuationByte(char byte) { return (byte & 0xC0) == 0x80; }

// Steps back over at most three continuation bytes.
inline size_t CharStartAtOrBefore(std::string_view text, size_t offset) {
  for (int steps = 0; steps < 3 && offset > 0 && offset < text.size(); ++steps) {
    if (!IsContinuationByte(text[offset])) break;
    --offset;
  }
  return offset;
}

// Reads one character of valid UTF-8 and moves past it.
inline char32_t DecodeUtf8(const char*& cursor) {
  const auto byte = [&](int index) -> char32_t { return static_cast<uint8_t>(cursor[index]); };
  const auto tail = [&](int index) { return byte(index) & 0x3F; };
  char32_t c = byte(0);
  if (c < 0x80) {
    cursor += 1;
  } else if (c < 0xE0) {
    c = (c & 0x1F) << 6 | tail(1);
    cursor += 2;
  } else if (c < 0xF0) {
    c = (c & 0x0F) << 12 | tail(1) << 6 | tail(2);
    cursor += 3;
  } else {
    c = (c & 0x07) << 18 | tail(1) << 12 | tail(2) << 6 | tail(3);
    cursor += 4;
  }
  return c;
}

// Writes up to four bytes and returns their end.
inline char* EncodeUtf8(char32_t c, char* out) {
  if (c < 0x80) {
    *out++ = static_cast<char>(c);
    return out;
  }
  const int tails = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
  *out++ = static_cast<char>(0xFF80 >> tails | c >> (6 * tails));
  for (int shift = 6 * (tails - 1); shift >= 0; shift -= 6) {
    *out++ = static_cast<char>(0x80 | (c >> shift & 0x3F));
  }
  return out;
}

inline void AppendUtf8(char32_t c, std::string& out) {
  char bytes[4];
  out.append(bytes, EncodeUtf8(c, bytes));
}

}  // namespace textmill

#endif  // TEXTMILL_SRC_UNICODE_UTF8_CODEC_H_
