// The compiler vectorizes the loops that have no branch, for each target.
#include "profile/number_kernels.h"

#include <algorithm>
#include <cstring>

#include "profile/order_key.h"
#include "profile/spelled_number.h"
#include "unicode/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "profile/number_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace textmill::tally::HWY_NAMESPACE {

HWY_FLATTEN bool ParseLoop(const std::string_view* cells, size_t stride, char point,
                           std::span<uint64_t> words) {
  uint64_t bytes[kMostCellsAtOnce];
  uint64_t sizes[kMostCellsAtOnce];  // Doubled, with the sign in the lowest bit.
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view cell = cells[i * stride];
    const char* const text = cell.empty() ? "        " : cell.data();
    const uint64_t negative = text[0] == '-';
    std::memcpy(&bytes[i], text + negative, sizeof(bytes[i]));
    sizes[i] = 2 * cell.size() - negative;
  }
  uint64_t left = 0;
  for (size_t i = 0; i < words.size(); ++i) {
    words[i] = SpelledNumber::ParseUpToEight(bytes[i], sizes[i] / 2, sizes[i] % 2, point);
    left += words[i] == SpelledNumber::kNotPlain;
  }
  for (size_t i = 0; left != 0 && i < words.size(); ++i) {
    if (sizes[i] / 2 <= 8) continue;
    words[i] = SpelledNumber::ParseAny(cells[i * stride], point);
    left -= words[i] != SpelledNumber::kNotPlain;
  }
  return left == 0;
}

HWY_FLATTEN void KeyLoop(std::span<uint64_t> words) {
  constexpr size_t kBlock = 256;
  double divisors[kBlock];
  for (size_t start = 0; start < words.size(); start += kBlock) {
    const std::span block = words.subspan(start, std::min(kBlock, words.size() - start));
    uint64_t all_bits = 0;
    for (const uint64_t word : block) all_bits |= word;
    if (SpelledNumber(all_bits).scale() == 0) {
      for (uint64_t& word : block) word = OrderKey(SpelledNumber(word).Whole());
      continue;
    }
    for (size_t i = 0; i < block.size(); ++i) divisors[i] = SpelledNumber(block[i]).divisor();
    for (size_t i = 0; i < block.size(); ++i) {
      block[i] = OrderKey(SpelledNumber(block[i]).DividedBy(divisors[i]));
    }
  }
}

WordRange RangeLoop(std::span<const uint64_t> words) {
  const uint64_t first = words[0];
  uint64_t least = first;
  uint64_t most = first;
  uint64_t varying = 0;
  for (const uint64_t word : words) {
    least = word < least ? word : least;
    most = word > most ? word : most;
    varying |= word ^ first;
  }
  return {least, most, varying};
}

LimbSums SumLoop(std::span<uint64_t> keys, uint64_t top_exponent) {
  constexpr int kLimbBits = LimbSums::kLimbBits;
  constexpr uint64_t kLimb = (uint64_t{1} << kLimbBits) - 1;
  uint64_t sums[8] = {};
  uint64_t left = 0;
  for (uint64_t& key : keys) {
    const uint64_t sign = (key >> 63) - 1;
    const uint64_t magnitude = ((key - kKeyOfZero) ^ sign) - sign;
    const uint64_t exponent = magnitude >> 52 == 0 ? 1 : magnitude >> 52;
    const uint64_t mantissa = (magnitude - ((exponent - 1) << 52)) << LimbSums::kExtraBits;
    const uint64_t shift = top_exponent - exponent > 63 ? 63 : top_exponent - exponent;
    const bool whole = mantissa >> shift << shift == mantissa;
    const uint64_t value = whole ? mantissa >> shift : 0;
    key = whole ? kKeyOfZero : key;
    left |= key ^ kKeyOfZero;
    const uint64_t low = value & kLimb;
    const uint64_t middle = value >> kLimbBits & kLimb;
    const uint64_t high = value >> 2 * kLimbBits;
    sums[0] += (low ^ sign) - sign;
    sums[1] += (middle ^ sign) - sign;
    sums[2] += (high ^ sign) - sign;
    sums[3] += low * low;
    sums[4] += low * middle;
    sums[5] += middle * middle + 2 * low * high;
    sums[6] += middle * high;
    sums[7] += high * high;
  }
  return {
      {static_cast<int64_t>(sums[0]), static_cast<int64_t>(sums[1]), static_cast<int64_t>(sums[2])},
      {sums[3], 2 * sums[4], sums[5], 2 * sums[6], sums[7]},
      left == 0};
}

}  // namespace textmill::tally::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill::tally {

HWY_EXPORT(ParseLoop);
HWY_EXPORT(KeyLoop);
HWY_EXPORT(RangeLoop);
HWY_EXPORT(SumLoop);

bool ParseSpelledNumbers(const std::string_view* cells, size_t stride, char point,
                         std::span<uint64_t> words) {
  return HWY_DYNAMIC_DISPATCH(ParseLoop)(cells, stride, point, words);
}

void ReplaceSpelledWithKeys(std::span<uint64_t> words) { HWY_DYNAMIC_DISPATCH(KeyLoop)(words); }

WordRange RangeOfWords(std::span<const uint64_t> words) {
  return HWY_DYNAMIC_DISPATCH(RangeLoop)(words);
}

LimbSums TakeMultiples(std::span<uint64_t> keys, uint64_t top_exponent) {
  return HWY_DYNAMIC_DISPATCH(SumLoop)(keys, top_exponent);
}

}  // namespace textmill::tally
#endif
