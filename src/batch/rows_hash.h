#ifndef TEXTMILL_SRC_BATCH_ROWS_HASH_H_
#define TEXTMILL_SRC_BATCH_ROWS_HASH_H_

#include <xxhash.h>

#include <bit>
#include <cstdint>
#include <span>
#include <string>

#include "core/short_format.h"

namespace textmill {

// Makes a Task::Fingerprint(). Loader states store it, so how it is made may never change.
class RowsHash {
 public:
  template <class Range>
  void Add(const Range& range) {
    const std::span values(range);
    value_ = (std::rotl(value_, 29) ^ XXH3_64bits(values.data(), values.size_bytes())) * kOdd;
  }

  std::string Text() const { return ShortFormat("%016x", value_); }

 private:
  static constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;

  uint64_t value_ = 0;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_ROWS_HASH_H_
