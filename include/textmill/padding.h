#ifndef TEXTMILL_PADDING_H_
#define TEXTMILL_PADDING_H_

#include <cstddef>

namespace textmill {

enum class Padding { kLongest, kMaxLength, kNone };

constexpr size_t RoundUp(size_t length, size_t multiple) {
  return (length + multiple - 1) / multiple * multiple;
}

}  // namespace textmill

#endif  // TEXTMILL_PADDING_H_
