#ifndef TEXTMILL_TRUNCATION_H_
#define TEXTMILL_TRUNCATION_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace textmill {

enum class Side { kRight, kLeft };
enum class Truncation { kLongestFirst, kOnlyFirst, kOnlySecond };

// What is left of `ids` when tokens go from `side` until at most `limit` remain.
inline std::span<const int32_t> Truncate(std::span<const int32_t> ids, size_t limit, Side side) {
  if (ids.size() <= limit) return ids;
  return side == Side::kRight ? ids.first(limit) : ids.last(limit);
}

// How many tokens each text of a pair keeps when there is room for `room`. Nothing if the one text
// that may be cut would have to go entirely.
constexpr std::optional<std::array<size_t, 2>> KeptLengths(std::array<size_t, 2> lengths,
                                                           size_t room, Truncation truncation) {
  if (lengths[0] + lengths[1] <= room) return lengths;
  size_t cut = truncation == Truncation::kOnlyFirst ? 0 : 1;
  if (truncation == Truncation::kLongestFirst) {
    cut = lengths[0] > lengths[1] ? 0 : 1;
    lengths[1 - cut] = std::min(lengths[1 - cut], room / 2);
  } else if (lengths[1 - cut] >= room) {
    return std::nullopt;
  }
  lengths[cut] = room - lengths[1 - cut];
  return lengths;
}

}  // namespace textmill

#endif  // TEXTMILL_TRUNCATION_H_
