#ifndef TEXTMILL_SRC_PROFILE_SHARE_H_
#define TEXTMILL_SRC_PROFILE_SHARE_H_

#include <cstddef>

namespace textmill::tally {

// What one column's share of the memory budget buys. A share only ever shrinks as data is added,
// so what is estimated in the end does not depend on when the limits were applied.
struct Share {
  size_t numbers() const { return bytes / 8; }
  size_t distinct_strings() const { return bytes / 24; }
  size_t sketch_buckets() const { return bytes / 128; }

  size_t bytes;
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_SHARE_H_
