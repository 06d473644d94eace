#ifndef TEXTMILL_PADDING_H_
#define TEXTMILL_PADDING_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "textmill/truncation.h"

namespace textmill {

enum class Padding { kLongest, kMaxLength, kNone };

constexpr size_t RoundUp(size_t length, size_t multiple) {
  return (length + multiple - 1) / multiple * multiple;
}

// Writes `ids` to `out`, which is at least as long, and fills the rest on `side` with `pad_id`.
template <class T>
void PadRow(std::span<const int32_t> ids, T pad_id, Side side, std::span<T> out) {
  const size_t gap = out.size() - ids.size();
  std::copy(ids.begin(), ids.end(), out.data() + (side == Side::kLeft ? gap : 0));
  T* const padding = out.data() + (side == Side::kLeft ? 0 : ids.size());
  // A constant zero compiles to memset, which is faster than any loop.
  if (pad_id == 0) {
    std::fill_n(padding, gap, T{0});
  } else {
    std::fill_n(padding, gap, pad_id);
  }
}

}  // namespace textmill

#endif  // TEXTMILL_PADDING_H_
