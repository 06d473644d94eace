// Whole numbers to and from text. Ids vary in length at random, so these do not branch on it.
#ifndef TEXTMILL_SRC_CLI_DECIMAL_H_
#define TEXTMILL_SRC_CLI_DECIMAL_H_

#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace textmill::cli {

static_assert(std::endian::native == std::endian::little);

inline constexpr size_t kLongestInteger = sizeof("-9223372036854775808") - 1;

// As std::to_chars(). `out` must have room for kLongestInteger bytes. For the one thread that
// prints.
inline char* WriteInteger(int64_t number, char* out) {
  constexpr int64_t kLeast = -128;
  constexpr int64_t kEnd = 1 << 18;
  // The text of each number that was written before, with its length in the last byte.
  static std::array<char, 8> known[kEnd - kLeast];
  if (number < kLeast || number >= kEnd)
    return std::to_chars(out, out + kLongestInteger, number).ptr;
  std::array<char, 8>& text = known[number - kLeast];
  if (text.back() == 0) [[unlikely]] {
    text.back() =
        static_cast<char>(std::to_chars(text.data(), &text.back(), number).ptr - text.data());
  }
  char* const end = out + text.back();
  std::memcpy(out, text.data(), text.size());
  return end;
}

// As std::from_chars().
inline std::from_chars_result ReadInteger(const char* at, const char* end, int32_t& number) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  uint64_t digits = 0;
  if (end - at < static_cast<ptrdiff_t>(sizeof(digits))) return std::from_chars(at, end, number);
  std::memcpy(&digits, at, sizeof(digits));
  digits ^= '0' * kEachByte;
  const uint64_t over_nine = (digits | (digits + 0x76 * kEachByte)) & 0x80 * kEachByte;
  const int length = std::countr_zero(over_nine) / 8;
  if (length % 8 == 0) return std::from_chars(at, end, number);
  // Neighbours are joined into pairs of digits, those into fours, and those into eight.
  digits <<= 64 - 8 * length;
  digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
  number = static_cast<int32_t>(digits * 10'000 + (digits >> 32));
  return {at + length, std::errc()};
}

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_DECIMAL_H_
