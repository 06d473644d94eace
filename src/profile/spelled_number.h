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

  // Parse() for loops over many cells: it gives a word, or kNotPlain.
  static constexpr uint64_t kNotPlain = ~uint64_t{0};
  static uint64_t ParseAny(std::string_view text, char point);

  // A word is its digits and its scale, each shifted, and its flags.
  static constexpr int kScaleShift = 2;
  static constexpr int kDigitsShift = 7;
  static uint64_t Flags(uint64_t negative, char point) {
    return negative | (point == ',' ? kComma : 0);
  }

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
  // The digits with their sign, which is Value() if the scale is 0.
  double Whole() const { return Signed(HighDigits() + LowDigits()); }

  std::string_view Text(char (&storage)[kLongestText]) const;

 private:
  static constexpr uint64_t kNegative = 1;
  static constexpr uint64_t kComma = 2;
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
  // Takes the text after the sign, and gives the word without its flags, or kNotPlain.
  static uint64_t ParseLonger(const char* at, size_t size, char point);
  // Has no branch. Takes the eight bytes after the sign, and how many of them are text.
  static uint64_t ParseUpToEight(uint64_t bytes, uint64_t size, uint64_t negative, char point);

  // Unlike a cast, this is vectorized on every target.
  static double Exactly(uint64_t below_2_to_52) {
    return std::bit_cast<double>(below_2_to_52 | std::bit_cast<uint64_t>(0x1p52)) - 0x1p52;
  }
  // These two are exact, and add up to the digits.
  double HighDigits() const { return 32 * Exactly(digits() / 32); }
  double LowDigits() const { return Exactly(digits() % 32); }
  double Signed(double magnitude) const {
    return std::bit_cast<double>(std::bit_cast<uint64_t>(magnitude) | word_ << 63);
  }

  uint64_t word_;
};

inline double SpelledNumber::DividedBy(double power) const {
  const double high = HighDigits();
  const double low = LowDigits();
  const double rounded = high + low;
  const double quotient = rounded / power;
  // What the two roundings lost is exact, and corrects the quotient.
  const double lost = std::fma(-quotient, power, rounded) + (low - (rounded - high));
  return Signed(quotient + lost / power);
}

inline uint64_t SpelledNumber::ParseLonger(const char* at, size_t size, char point) {
  if (size > kMostScale + 2 || ((at[0] == '0') & (at[1] != point))) return kNotPlain;
  size_t whole = std::countr_zero(NonDigits(LoadDigits(at))) / 8;
  if (whole == 8 && size <= 16) {  // Ids and times.
    const uint64_t rest = LoadDigits(at + 8) << (128 - 8 * size);
    if (NonDigits(rest) == 0) {
      return (ValueOfEight(LoadDigits(at)) * kFactors[size - 8] + ValueOfEight(rest))
             << kDigitsShift;
    }
  }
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

inline uint64_t SpelledNumber::ParseUpToEight(uint64_t bytes, uint64_t size, uint64_t negative,
                                              char point) {
  const uint64_t unused_bits = (64 - 8 * size) % 64;
  const uint64_t digits = (bytes ^ 0x3030303030303030) << unused_bits;  // Zeros fill up the front.
  const uint64_t mark = NonDigits(digits) >> 7;  // The lowest bit of the point, if all is well.
  const uint64_t mark_byte = (mark << 8) - mark;
  const uint64_t points = 0x0101010101010101 * static_cast<uint8_t>(point ^ '0');
  const uint64_t front_marks = mark >> unused_bits;
  // What is not 0 here is wrong.
  uint64_t wrong = (size - 1) >> 3 | (mark & (mark - 1)) | ((digits ^ points) & mark_byte) |
                   (front_marks & 1) | mark >> 56;
  wrong |= (digits >> unused_bits & 0xFF) == 0 ? (~front_marks >> 8 & 1) * (size - 1) : 0;
  const uint64_t before = mark == 0 ? 0 : mark - 1;
  const uint64_t joined = (digits & before) << 8 | (digits & ~(before | mark_byte));
  const uint64_t scale = mark * 0x0706050403020100 >> 56;
  const uint64_t word = ValueOfEight(joined) << kDigitsShift | scale << kScaleShift;
  return word | Flags(negative, point) | (wrong == 0 ? 0 : kNotPlain);
}

inline uint64_t SpelledNumber::ParseAny(std::string_view text, char point) {
  const uint64_t negative = text[0] == '-';
  const char* const at = text.data() + negative;
  const size_t size = text.size() - negative;
  if (size > 8) return ParseLonger(at, size, point) | Flags(negative, point);
  uint64_t bytes = 0;
  std::memcpy(&bytes, at, sizeof(bytes));
  return ParseUpToEight(bytes, size, negative, point);
}

inline std::optional<SpelledNumber> SpelledNumber::Parse(std::string_view text, char point) {
  const uint64_t word = ParseAny(text, point);
  return word == kNotPlain ? std::nullopt : std::optional(SpelledNumber(word));
}

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_SPELLED_NUMBER_H_
