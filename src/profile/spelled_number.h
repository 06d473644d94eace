#ifndef TEXTMILL_SRC_PROFILE_SPELLED_NUMBER_H_
#define TEXTMILL_SRC_PROFILE_SPELLED_NUMBER_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace textmill::tally {

// A plainly written number, such as -12.50, in one word from which both its value and its text can
// be had. A column of a CSV file is kept so, since its last cell may yet make all of it text.
class SpelledNumber {
 public:
  static constexpr size_t kLongestText = 40;

  explicit SpelledNumber(uint64_t word) : word_(word) {}

  // digits / 10^scale. Nothing past the limits of one word.
  static std::optional<SpelledNumber> Of(uint64_t digits, size_t scale) {
    if (digits >= 100'000'000'000'000'000 || scale > kMostScale) return std::nullopt;
    return SpelledNumber(digits << kDigitsShift | scale << kScaleShift);
  }

  // Nothing for other spellings, such as +1, 1e3, .5 and 007, and for over 17 digits that count.
  // Eight readable bytes must follow `text`, which is not empty. `point` is '.' or ','.
  static std::optional<SpelledNumber> Parse(std::string_view text, char point);

  uint64_t word() const { return word_; }
  bool negative() const { return (word_ & kNegative) != 0; }
  uint64_t digits() const { return word_ >> kDigitsShift; }
  // The digits after the point.
  int scale() const { return static_cast<int>(word_ >> kScaleShift & 31); }
  // Whether a double holds the digits exactly.
  bool is_short() const { return digits() >> 53 == 0; }

  // The nearest double.
  double Value() const {
    const double magnitude =
        is_short() ? static_cast<double>(static_cast<int64_t>(digits())) / kPowersOfTen[scale()]
                   : LongMagnitude();
    return std::bit_cast<double>(std::bit_cast<uint64_t>(magnitude) | word_ << 63);
  }

  std::string_view Text(char (&storage)[kLongestText]) const;

 private:
  static constexpr uint64_t kNegative = 1;
  static constexpr uint64_t kComma = 2;
  static constexpr int kScaleShift = 2;
  static constexpr int kDigitsShift = 7;
  static constexpr size_t kMostScale = 22;  // The last power of ten that a double holds.
  static constexpr double kPowersOfTen[32] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                              1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                              1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

  // A bit in each byte of `bytes` that was not a digit before '0' was taken from it by xor.
  static uint64_t NonDigits(uint64_t bytes) {
    return (((bytes & 0x7F7F7F7F7F7F7F7F) + 0x7676767676767676) | bytes) & 0x8080808080808080;
  }
  static uint64_t LoadDigits(const char* at) {
    uint64_t bytes = 0;
    std::memcpy(&bytes, at, sizeof(bytes));
    return bytes ^ 0x3030303030303030;
  }
  // The first digit is in the lowest byte.
  static uint64_t ValueOfEight(uint64_t digits) {
    digits = (digits * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    return (digits * (uint64_t{10000} << 32 | 1)) >> 32;
  }
  // These take the text after the sign, and give the word without its flags, or kNotPlain.
  static constexpr uint64_t kNotPlain = ~uint64_t{0};
  static uint64_t ParseUpToEight(const char* at, size_t size, char point);
  static uint64_t ParseLonger(const char* at, size_t size, char point);

  double LongMagnitude() const;

  uint64_t word_;
};

// Has no branch that depends on the length or on where the point is.
inline uint64_t SpelledNumber::ParseUpToEight(const char* at, size_t size, char point) {
  const size_t unused_bits = 64 - 8 * size;
  uint64_t digits = LoadDigits(at) << unused_bits;  // Zeros fill up the front.
  const uint64_t others = NonDigits(digits);
  uint64_t scale = 0;
  if (others != 0) {
    const size_t point_bit = std::countr_zero(others) - 7;
    if ((others & (others - 1)) != 0 || point_bit == unused_bits || point_bit == 56 ||
        static_cast<char>(digits >> point_bit ^ '0') != point) {
      return kNotPlain;
    }
    const uint64_t before = (uint64_t{1} << point_bit) - 1;
    digits = (digits & before) << 8 | (digits & ~before << 8);
    scale = 7 - point_bit / 8;
  }
  return ValueOfEight(digits) << kDigitsShift | scale << kScaleShift;
}

inline std::optional<SpelledNumber> SpelledNumber::Parse(std::string_view text, char point) {
  const uint64_t negative = text[0] == '-';
  const char* const at = text.data() + negative;
  const size_t size = text.size() - negative;
  const bool leading_zero = (at[0] == '0') & (size > 1) & (at[1] != point);
  if (leading_zero || size == 0) return std::nullopt;
  const uint64_t word = size <= 8 ? ParseUpToEight(at, size, point) : ParseLonger(at, size, point);
  if (word == kNotPlain) return std::nullopt;
  return SpelledNumber(word | negative | (point == ',' ? kComma : 0));
}

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_SPELLED_NUMBER_H_
