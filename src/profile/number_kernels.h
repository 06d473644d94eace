// The loops over many numbers, compiled for each SIMD target.
#ifndef TEXTMILL_SRC_PROFILE_NUMBER_KERNELS_H_
#define TEXTMILL_SRC_PROFILE_NUMBER_KERNELS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace textmill::tally {

constexpr size_t kMostCellsAtOnce = 128;

// Parses cells[0], cells[stride] and so on, up to kMostCellsAtOnce, into the words of
// SpelledNumbers or kNotPlain. Returns whether all are numbers. 32 bytes must be readable from the
// start of each cell, also an empty one.
bool ParseSpelledNumbers(const std::string_view* cells, size_t stride, char point,
                         std::span<uint64_t> words);

// Turns the words of SpelledNumbers into the order keys of their values.
void ReplaceSpelledWithKeys(std::span<uint64_t> words);

struct WordRange {
  uint64_t least;
  uint64_t most;
  uint64_t varying;  // The bits that are not the same in all.
};

// `words` is not empty.
WordRange RangeOfWords(std::span<const uint64_t> words);

// Whole numbers below 2^63 in three limbs of 21 bits, the least significant first.
struct LimbSums {
  static constexpr int kLimbBits = 21;
  static constexpr int kExtraBits = 10;  // Below those of a double's mantissa.

  int64_t values[3];
  uint64_t squares[5];
  bool complete;  // Whether no value was left.
};

// Sums those of up to 1,024 values that are whole multiples of the unit, and makes their keys those
// of 0. The unit is kExtraBits below the last bit of a double with `top_exponent`, which is biased
// and the greatest there is.
LimbSums TakeMultiples(std::span<uint64_t> keys, uint64_t top_exponent);

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_NUMBER_KERNELS_H_
