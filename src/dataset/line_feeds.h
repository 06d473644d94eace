#ifndef TEXTMILL_SRC_DATASET_LINE_FEEDS_H_
#define TEXTMILL_SRC_DATASET_LINE_FEEDS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace textmill {

// Counting in bytes lets the compiler take a whole vector at a time, which std::count() does not.
inline int64_t LinesIn(const char* begin, const char* end) {
  int64_t lines = 0;
  while (begin != end) {
    const char* const stop = begin + std::min<ptrdiff_t>(end - begin, 240);
    uint8_t found = 0;
    for (; begin != stop; ++begin) found += *begin == '\n';
    lines += found;
  }
  return lines;
}

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_LINE_FEEDS_H_
