#include "profile/moments.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

namespace textmill::tally {
namespace {

// The first multiple of 64 past the lowest bit that a double can have.
constexpr int kPoint = 1088;
constexpr int kMantissaBits = 52;
constexpr int kExponentBias = 1075;  // For the mantissa as a whole number.

int BiasedExponent(uint64_t bits) { return static_cast<int>(bits >> kMantissaBits & 0x7FF); }

}  // namespace

void Moments::Add(std::span<const double> values) {
  // Mantissas with one exponent add up in machine words. Zeros join the lowest exponent.
  uint64_t least = ~uint64_t{0};
  uint64_t most = 0;
  for (const double value : values) {
    const uint64_t magnitude = std::bit_cast<uint64_t>(value) << 1 >> 1;
    least = std::min(least, magnitude - 1);
    most = std::max(most, magnitude);
  }
  if (most == 0) return;
  const int lowest = std::max(1, BiasedExponent(least + 1));
  struct Sums {
    Uint128 squares;
    int64_t values;
  };
  std::vector<Sums> sums(std::max(1, BiasedExponent(most)) - lowest + 1);
  for (const double value : values) {
    const auto bits = std::bit_cast<uint64_t>(value);
    const int exponent = BiasedExponent(bits);
    const uint64_t mantissa = bits << 12 >> 12 | uint64_t{exponent != 0} << kMantissaBits;
    const int64_t sign = static_cast<int64_t>(bits) >> 63;
    Sums& sum = sums[std::max(exponent - lowest, 0)];
    sum.values += (static_cast<int64_t>(mantissa) ^ sign) - sign;
    sum.squares += Uint128{mantissa} * mantissa;
  }
  size_t shift = kPoint - kExponentBias + lowest;
  for (const Sums& sum : sums) {
    (sum.values < 0 ? negative_ : positive_).AddShifted(std::abs(sum.values), shift);
    squares_.AddShifted(sum.squares, 2 * shift++);
  }
}

void Moments::AddDecimal(bool negative, std::span<const uint64_t> magnitude, int scale) {
  if (scale < scale_) {
    Moments coarser;
    coarser.AddDecimal(negative, magnitude, scale);
    Merge(std::move(coarser));
    return;
  }
  if (scale > scale_) RaiseScale(scale);
  (negative ? negative_ : positive_).Add(magnitude, kPoint / 64);
  for (size_t i = 0; i < magnitude.size(); ++i) {
    for (size_t j = 0; j < magnitude.size(); ++j) {
      squares_.AddShifted(Uint128{magnitude[i]} * magnitude[j], 2 * size_t{kPoint} + 64 * (i + j));
    }
  }
}

void Moments::RaiseScale(int scale) {
  for (const uint64_t factor : FactorsOfTen(scale - scale_)) {
    for (BigNatural* sum : {&positive_, &negative_, &squares_, &squares_}) sum->MultiplyBy(factor);
  }
  scale_ = scale;
}

void Moments::Merge(Moments other) {
  const int scale = std::max(scale_, other.scale_);
  RaiseScale(scale);
  other.RaiseScale(scale);
  positive_.Add(other.positive_.words());
  negative_.Add(other.negative_.words());
  squares_.Add(other.squares_.words());
}

double Moments::Mean(uint64_t count) const {
  std::vector<uint64_t> divisors = FactorsOfTen(scale_);
  divisors.push_back(count);
  const auto [mantissa, exponent] = positive_.DistanceTo(negative_).Over(divisors);
  return std::ldexp(positive_.IsBelow(negative_) ? -mantissa : mantissa, exponent - kPoint);
}

Moments::Spread Moments::SpreadOf(uint64_t count) const {
  std::vector<uint64_t> divisors = FactorsOfTen(2 * scale_);
  divisors.insert(divisors.end(), {count, count - 1});
  const BigNatural sum = positive_.DistanceTo(negative_);
  BigNatural squares = squares_;
  squares.MultiplyBy(count);
  const auto [mantissa, exponent] = squares.DistanceTo(sum.Times(sum)).Over(divisors);
  // The root is taken apart from the exponent, since it may fit where the variance does not.
  const int odd = exponent & 1;
  return {std::ldexp(mantissa, exponent - 2 * kPoint),
          std::ldexp(std::sqrt(std::ldexp(mantissa, odd)), (exponent - odd) / 2 - kPoint)};
}

void Moments::Transfer(Archive& archive) {
  for (BigNatural* sum : {&positive_, &negative_, &squares_}) sum->Transfer(archive);
  archive.Values(scale_);
  archive.Require(scale_ >= 0 && scale_ <= kMostScale);
}

}  // namespace textmill::tally
