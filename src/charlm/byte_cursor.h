// Bounded reads from a binary file that has been made seekable.
#ifndef TEXTMILL_SRC_CHARLM_BYTE_CURSOR_H_
#define TEXTMILL_SRC_CHARLM_BYTE_CURSOR_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/status.h"
#include "dataset/byte_stream.h"

namespace textmill::charlm {

inline uint64_t LittleEndian(std::string_view bytes) {
  uint64_t number = 0;
  for (size_t at = bytes.size(); at-- > 0;) number = number << 8 | static_cast<uint8_t>(bytes[at]);
  return number;
}

class ByteCursor {
 public:
  explicit ByteCursor(const StoredBytes& stored)
      : stored_(stored), end_(stored.size().value_or(0)) {}

  uint64_t offset() const { return offset_; }
  uint64_t left() const { return end_ - offset_; }

  absl::Status Skip(uint64_t count) {
    if (count > left()) return Truncated();
    offset_ += count;
    return absl::OkStatus();
  }

  // Lets nothing past the next `count` bytes be read.
  absl::Status EndAfter(uint64_t count) {
    if (count > left()) return Truncated();
    end_ = offset_ + count;
    return absl::OkStatus();
  }

  // The view is valid until the next call.
  absl::StatusOr<std::string_view> Take(uint64_t count) {
    const uint64_t start = offset_;
    TEXTMILL_RETURN_IF_ERROR(Skip(count));
    if (stored_.content()) return std::string_view(*stored_.content()).substr(start, count);
    if (offset_ > window_start_ + window_.size()) {
      window_.resize(std::min(std::max(count, kWindowBytes), end_ - start));
      window_start_ = start;
      TEXTMILL_RETURN_IF_ERROR(stored_.file()->ReadAt(static_cast<int64_t>(start), window_));
    }
    return std::string_view(window_).substr(start - window_start_, count);
  }

  absl::StatusOr<uint64_t> TakeNumber(uint64_t width) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::string_view bytes, Take(width));
    return LittleEndian(bytes);
  }

 private:
  static constexpr uint64_t kWindowBytes = 1 << 16;

  absl::Status Truncated() const {
    return absl::DataLossError(
        Concat("the data ends too early, at byte ", end_, ": the file is truncated or damaged"));
  }

  const StoredBytes& stored_;
  uint64_t offset_ = 0;
  uint64_t end_;
  std::string window_;
  uint64_t window_start_ = 0;
};

}  // namespace textmill::charlm

#endif  // TEXTMILL_SRC_CHARLM_BYTE_CURSOR_H_
