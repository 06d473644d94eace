#include "profile/moments.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "profile/number_kernels.h"
#include "profile/order_key.h"

namespace textmill::tally {
namespace {

// The first multiple of 64 past the lowest bit that LimbSums can have.
constexpr int kPoint = 1088;
constexpr int kMantissaBits = 52;
constexpr int kExponentBias = 1075;  // For the mantissa as a whole number.

}  // namespace

// Each round takes the values near the largest, which are nearly always all but a few.
void Moments::Add(std::span<uint64_t> keys) {
  while (!keys.empty()) {
    const WordRange range = RangeOfWords(keys);
    const uint64_t largest = std::max(std::max(range.most, kKeyOfZero) - kKeyOfZero,
                                      kKeyOfZero - std::min(range.least, kKeyOfZero));
    const uint64_t exponent = std::max<uint64_t>(1, largest >> kMantissaBits);
    const LimbSums sums = TakeMultiples(keys, exponent);
    const size_t unit = kPoint - kExponentBias - LimbSums::kExtraBits + exponent;
    for (size_t shift = unit; const int64_t sum : sums.values) {
      (sum < 0 ? negative_ : positive_).AddShifted(std::abs(sum), shift);
      shift += LimbSums::kLimbBits;
    }
    for (size_t shift = 2 * unit; const uint64_t sum : sums.squares) {
      squares_.AddShifted(sum, shift);
      shift += LimbSums::kLimbBits;
    }
    if (sums.complete) return;
    keys = keys.first(std::remove(keys.begin(), keys.end(), kKeyOfZero) - keys.begin());
  }
}

void Moments::AddSums(uint64_t values, Uint128 squares) {
  positive_.AddShifted(values, kPoint);
  squares_.AddShifted(squares, size_t{2} * kPoint);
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
