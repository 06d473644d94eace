#ifndef TEXTMILL_TRUNCATION_H_
#define TEXTMILL_TRUNCATION_H_

#include <cstddef>
#include <cstdint>
#include <span>

namespace textmill {

enum class Side { kRight, kLeft };

// What is left of `ids` when tokens go from `side` until at most `limit` remain.
inline std::span<const int32_t> Truncate(std::span<const int32_t> ids, size_t limit, Side side) {
  if (ids.size() <= limit) return ids;
  return side == Side::kRight ? ids.first(limit) : ids.last(limit);
}

}  // namespace textmill

#endif  // TEXTMILL_TRUNCATION_H_
