#ifndef TEXTMILL_SRC_PROFILE_SPELLED_NUMBER_H_
#define TEXTMILL_SRC_PROFILE_SPELLED_NUMBER_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace textmill::tally {

template <class Number>
constexpr std::array<Number, 32> PowersOfTen() {
  std::array<Number, 32> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}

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
  // 24 readable bytes must follow `text`, which is not empty. `point` is '.' or ','.
  static std::optional<SpelledNumber> Parse(std::string_view text, char point);

  uint64_t word() const { return word_; }
  bool negative() const { return (word_ & kNegative) != 0; }
  uint64_t digits() const { return word_ >> kDigitsShift; }
  // The digits after the point.
  int scale() const { return static_cast<int>(word_ >> kScaleShift & 31); }
  // Whether a double holds the digits exactly.
  bool is_short() const { return digits() >> 53 == 0; }

  double divisor() const { return kDivisors[scale()]; }
  // The nearest double.
  double Value() const { return DividedBy(divisor()); }
  // Value(), for a caller that has looked up divisor().
  double DividedBy(double power) const;

  std::string_view Text(char (&storage)[kLongestText]) const;

 private:
  static constexpr uint64_t kNegative = 1;
  static constexpr uint64_t kComma = 2;
  static constexpr int kScaleShift = 2;
  static constexpr int kDigitsShift = 7;
  // Up to here no number lies so near to halfway between doubles that DividedBy() could err.
  static constexpr size_t kMostScale = 20;
  static constexpr std::array<double, 32> kDivisors = PowersOfTen<double>();
  static constexpr std::array<uint64_t, 32> kFactors = PowersOfTen<uint64_t>();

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

  uint64_t word_;
};

inline double SpelledNumber::DividedBy(double power) const {
  // Unlike a cast, this is vectorized on every target.
  const auto exactly = [](uint64_t below_2_to_52) {
    return std::bit_cast<double>(below_2_to_52 | std::bit_cast<uint64_t>(0x1p52)) - 0x1p52;
  };
  const double high = 32 * exactly(digits() / 32);
  const double low = exactly(digits() % 32);
  const double rounded = high + low;
  const double quotient = rounded / power;
  // What the two roundings lost is exact, and corrects the quotient.
  const double lost = std::fma(-quotient, power, rounded) + (low - (rounded - high));
  return std::bit_cast<double>(std::bit_cast<uint64_t>(quotient + lost / power) | word_ << 63);
}

inline uint64_t SpelledNumber::ParseLonger(const char* at, size_t size, char point) {
  if (size > kMostScale + 2) return kNotPlain;
  size_t whole = std::countr_zero(NonDigits(LoadDigits(at))) / 8;
  uint64_t digits = 0;
  uint64_t others = 0;
  const auto take_eight = [&](size_t count) {
    const uint64_t bytes = LoadDigits(at) << (32 - 4 * count) << (32 - 4 * count);
    others |= NonDigits(bytes);
    digits = digits * kFactors[count] + ValueOfEight(bytes);
    at += count;
    return count;
  };
  const auto take = [&](size_t count) {
    const bool more = count > 8;
    count -= take_eight(std::min<size_t>(count, 8));
    if (!more) return;
    count -= take_eight(std::min<size_t>(count, 8));
    if (size > 16) take_eight(count);
  };
  for (size_t count = whole; count == 8 && whole < size; whole += count) {
    count = std::countr_zero(NonDigits(LoadDigits(at + whole))) / 8;
  }
  whole = std::min(whole, size);
  const size_t scale = whole == size ? 0 : size - whole - 1;
  // Past 19 digits that count, they could overflow.
  const bool fits = whole + scale <= 19 || (at[0] == '0' && (scale <= 19 || at[2] == '0'));
  take(whole);
  if (whole != size) {
    if (*at++ != point || whole == 0 || scale == 0) return kNotPlain;
    take(scale);
  }
  const std::optional<SpelledNumber> number = Of(digits, scale);
  return number && fits && others == 0 ? number->word() : kNotPlain;
}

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
