#ifndef TEXTMILL_ALIGNMENT_H_
#define TEXTMILL_ALIGNMENT_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "textmill/batch.h"

namespace textmill {

struct ByteRange {
  size_t begin = 0;
  size_t end = 0;

  friend bool operator==(ByteRange, ByteRange) = default;
};

// Leads from one cleaned row back to the raw row. A view: the batch must outlive it.
class Alignment {
 public:
  // `cleaned` comes from a Cleaner with the option `alignment`. Its int32 fields "raw_begins" and
  // "raw_ends" share "text_splits" and give, for each cleaned byte, the raw bytes that it is from.
  Alignment(const Batch& cleaned, size_t row)
      : begins_(cleaned.Row<int32_t>("raw_begins", row)),
        ends_(cleaned.Row<int32_t>("raw_ends", row)) {}

  // The raw bytes behind a range of cleaned bytes, as whole characters. An empty range gives an
  // empty one, and a range past the end of the row is cut there.
  ByteRange ToRaw(ByteRange cleaned) const {
    if (begins_.empty()) return {};
    const size_t end = std::min(cleaned.end, begins_.size());
    const size_t first = cleaned.begin < begins_.size() ? begins_[cleaned.begin] : ends_.back();
    return {first, cleaned.begin < end ? static_cast<size_t>(ends_[end - 1]) : first};
  }

 private:
  std::span<const int32_t> begins_;
  std::span<const int32_t> ends_;
};

}  // namespace textmill

#endif  // TEXTMILL_ALIGNMENT_H_
