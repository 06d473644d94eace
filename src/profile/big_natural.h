#ifndef TEXTMILL_SRC_PROFILE_BIG_NATURAL_H_
#define TEXTMILL_SRC_PROFILE_BIG_NATURAL_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "profile/archive.h"

namespace textmill::tally {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

// Factors whose product is 10^power; none unless that is above 1.
std::vector<uint64_t> FactorsOfTen(int power);

// A whole number of any size, from 0 up.
class BigNatural {
 public:
  // mantissa * 2^exponent, where the mantissa is from 0.5 to 1, or is 0.
  struct Rounded {
    double mantissa = 0;
    int exponent = 0;
  };

  BigNatural() = default;
  explicit BigNatural(std::span<const uint64_t> words) { Add(words); }

  // The least significant first.
  std::span<const uint64_t> words() const { return words_; }

  // Adds words * 2^(64 * offset).
  void Add(std::span<const uint64_t> words, size_t offset = 0);
  void AddShifted(Uint128 value, size_t bits);
  void MultiplyBy(uint64_t factor);
  BigNatural Times(const BigNatural& other) const;
  bool IsBelow(const BigNatural& other) const;
  BigNatural DistanceTo(const BigNatural& other) const;

  // This number divided by each of `divisors`, rounded once.
  Rounded Over(std::span<const uint64_t> divisors) const;

  void Transfer(Archive& archive);

 private:
  void Trim();

  std::vector<uint64_t> words_;  // The last is not 0.
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_BIG_NATURAL_H_
