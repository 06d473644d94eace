#include "profile/spelled_number.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "profile/big_natural.h"

namespace textmill::tally {
namespace {

template <uint64_t kBase>
constexpr std::array<uint64_t, 32> kPowersOf = [] {
  std::array<uint64_t, 32> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * kBase;
  return powers;
}();

}  // namespace

uint64_t SpelledNumber::ParseLonger(const char* at, size_t size, char point) {
  const char* const end = at + size;
  Uint128 digits = 0;
  const auto take_digits = [&] {
    const char* const start = at;
    for (size_t count = 8; count == 8 && at != end; at += count) {
      const uint64_t bytes = LoadDigits(at);
      count = std::min<size_t>(std::countr_zero(NonDigits(bytes)) / 8, end - at);
      if (count == 0) break;
      digits = digits * kPowersOf<10>[count] + ValueOfEight(bytes << (64 - 8 * count));
    }
    return static_cast<size_t>(at - start);
  };
  if (size > kMostScale + 2 || take_digits() == 0) return kNotPlain;
  size_t scale = 0;
  if (at != end) {
    if (*at++ != point) return kNotPlain;
    scale = take_digits();
    if (scale == 0 || at != end) return kNotPlain;
  }
  const std::optional<SpelledNumber> number = Of(static_cast<uint64_t>(digits), scale);
  return number && digits >> 64 == 0 ? number->word() : kNotPlain;
}

// Divides by 5^scale in whole numbers, and by 2^scale in the exponent.
double SpelledNumber::LongMagnitude() const {
  const uint64_t divisor = kPowersOf<5>[scale()];
  const int shift = 62 + std::countl_zero(digits()) - std::countl_zero(divisor);
  const Uint128 dividend = Uint128{digits()} << shift;
  const auto quotient = static_cast<uint64_t>(dividend / divisor);
  // A low bit for the remainder makes the conversion round rightly.
  const bool inexact = quotient * divisor != static_cast<uint64_t>(dividend);
  return static_cast<double>(static_cast<int64_t>(quotient | uint64_t{inexact})) *
         std::bit_cast<double>(static_cast<uint64_t>(1023 - shift - scale()) << 52);
}

std::string_view SpelledNumber::Text(char (&storage)[kLongestText]) const {
  char* at = std::end(storage);
  uint64_t rest = digits();
  const auto put_digit = [&] {
    *--at = static_cast<char>('0' + rest % 10);
    rest /= 10;
  };
  for (int i = 0; i < scale(); ++i) put_digit();
  if (scale() != 0) *--at = (word_ & kComma) != 0 ? ',' : '.';
  do {
    put_digit();
  } while (rest != 0);
  if (negative()) *--at = '-';
  return {at, std::end(storage)};
}

}  // namespace textmill::tally
