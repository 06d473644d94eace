#ifndef TEXTMILL_SRC_PROFILE_MOMENTS_H_
#define TEXTMILL_SRC_PROFILE_MOMENTS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "profile/archive.h"
#include "profile/big_natural.h"

namespace textmill::tally {

// The sum of some numbers and the sum of their squares, with no rounding, so that the order in
// which they come does not matter.
class Moments {
 public:
  static constexpr size_t kMostAtOnce = 1024;
  static constexpr int kMostScale = 200;

  struct Spread {
    double variance;  // Infinite if it is too large for a double.
    double stdev;
  };

  // The order keys of up to kMostAtOnce finite values, which it overwrites. Not after a decimal
  // whose scale is above 0.
  void Add(std::span<uint64_t> keys);
  // The sums of some natural numbers and of their squares. Likewise not after such a decimal.
  void AddSums(uint64_t values, Uint128 squares);
  // magnitude / 10^scale.
  void AddDecimal(bool negative, std::span<const uint64_t> magnitude, int scale);
  void Merge(Moments other);

  double Mean(uint64_t count) const;
  // Of a sample of two or more.
  Spread SpreadOf(uint64_t count) const;

  void Transfer(Archive& archive);

 private:
  void RaiseScale(int scale);

  // The sums count units of 2^-kPoint / 10^scale_, and the squares the square of that.
  BigNatural positive_;
  BigNatural negative_;
  BigNatural squares_;
  int32_t scale_ = 0;
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_MOMENTS_H_
