#include "profile/arrow_leaves.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "absl/strings/str_split.h"
#include "dataset/numbers.h"

namespace textmill::tally {
namespace {

double WidenedHalf(uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  if (exponent == 31) {
    return fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
  }
  const double magnitude =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  return bits >> 15 == 0 ? magnitude : -magnitude;
}

template <class T>
std::span<const T> ValuesIn(const ArrowArray& array, RowRange rows) {
  return {ElementsOf<T>(array, 1) + rows.begin, static_cast<size_t>(rows.size())};
}

template <class T>
void AddPrimitives(const ArrowArray& array, RowRange rows, NumberTally& numbers) {
  for (const T value : ValuesIn<T>(array, rows)) {
    if constexpr (std::is_integral_v<T>) {
      numbers.AddInteger(value);
    } else {
      numbers.AddFloat(value);
    }
  }
}

double NearestDouble(std::span<const uint64_t> digits, int scale) {
  if (digits.size() == 1) {
    if (const auto number = SpelledNumber::Of(digits[0], scale)) return number->Value();
  }
  const auto [mantissa, exponent] = BigNatural(digits).Over(FactorsOfTen(scale));
  return std::ldexp(mantissa, exponent);
}

}  // namespace

void AddArrowNumbers(char format, const ArrowArray& array, RowRange rows, NumberTally& numbers) {
  switch (format) {
    case 'c':
      return AddPrimitives<int8_t>(array, rows, numbers);
    case 'C':
      return AddPrimitives<uint8_t>(array, rows, numbers);
    case 's':
      return AddPrimitives<int16_t>(array, rows, numbers);
    case 'S':
      return AddPrimitives<uint16_t>(array, rows, numbers);
    case 'i':
      return AddPrimitives<int32_t>(array, rows, numbers);
    case 'I':
      return AddPrimitives<uint32_t>(array, rows, numbers);
    case 'l':
      return AddPrimitives<int64_t>(array, rows, numbers);
    case 'L':
      return AddPrimitives<uint64_t>(array, rows, numbers);
    case 'f':
      return AddPrimitives<float>(array, rows, numbers);
    case 'g':
      return AddPrimitives<double>(array, rows, numbers);
    default:
      for (const uint16_t bits : ValuesIn<uint16_t>(array, rows)) {
        numbers.AddFloat(WidenedHalf(bits));
      }
  }
}

std::optional<DecimalType> DecimalType::Parse(std::string_view parameters) {
  const std::vector<std::string> parts = absl::StrSplit(std::string(parameters), ',');
  if (parts.size() < 2) return std::nullopt;
  const std::optional<int64_t> scale = ParseInt64(parts[1]);
  const std::optional<int64_t> bits = parts.size() > 2 ? ParseInt64(parts[2]) : 128;
  if (!scale || *scale < -Moments::kMostScale || *scale > Moments::kMostScale) return std::nullopt;
  if (bits != 32 && bits != 64 && bits != 128 && bits != 256) return std::nullopt;
  return DecimalType{static_cast<int>(*scale), static_cast<int>(*bits / 8)};
}

void AddArrowDecimals(DecimalType type, const ArrowArray& array, RowRange rows,
                      NumberTally& decimals) {
  const int scale = std::max(type.scale, 0);
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    const auto* bytes =
        static_cast<const int8_t*>(array.buffers[1]) + (array.offset + row) * type.bytes;
    const bool negative = bytes[type.bytes - 1] < 0;
    uint64_t words[4];
    std::memset(words, negative ? 0xFF : 0, sizeof(words));
    std::memcpy(words, bytes, type.bytes);
    for (bool carry = true; uint64_t& word : words) {
      if (!negative) break;
      word = ~word + uint64_t{carry};
      carry &= word == 0;
    }
    std::span<const uint64_t> digits = words;
    while (digits.size() > 1 && digits.back() == 0) digits = digits.first(digits.size() - 1);
    BigNatural multiplied;
    if (type.scale < 0) {
      multiplied.Add(digits);
      for (const uint64_t factor : FactorsOfTen(-type.scale)) multiplied.MultiplyBy(factor);
      digits = multiplied.words();
    }
    const double magnitude = NearestDouble(digits, scale);
    decimals.AddDecimal(negative ? -magnitude : magnitude, digits, scale);
  }
}

}  // namespace textmill::tally
