// Doubles as whole numbers that sort the same way.
#ifndef TEXTMILL_SRC_PROFILE_ORDER_KEY_H_
#define TEXTMILL_SRC_PROFILE_ORDER_KEY_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace textmill::tally {

constexpr uint64_t kKeyOfZero = uint64_t{1} << 63;

// Both zeros have one key, and a mantissa's low zero bits stay zero.
inline uint64_t OrderKey(double value) {
  const auto bits = std::bit_cast<uint64_t>(value);
  const uint64_t sign = -(bits >> 63);
  return kKeyOfZero + (((bits & ~kKeyOfZero) ^ sign) - sign);
}

inline double ValueOfKey(uint64_t key) {
  const uint64_t sign = (key >> 63) - 1;
  return std::bit_cast<double>((((key - kKeyOfZero) ^ sign) - sign) | (sign & kKeyOfZero));
}

// The keys that sorting would put at `ranks`, which ascend. Overwrites `keys`. Takes linear time.
std::vector<uint64_t> KeysAtRanks(std::span<uint64_t> keys, std::span<const uint64_t> ranks);

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_ORDER_KEY_H_
