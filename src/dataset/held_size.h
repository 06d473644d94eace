#ifndef TEXTMILL_SRC_DATASET_HELD_SIZE_H_
#define TEXTMILL_SRC_DATASET_HELD_SIZE_H_

#include <cstdint>

#include "core/status.h"

namespace textmill {

// For a job that keeps its input in memory, which a small compressed file could otherwise fill.
inline absl::Status CheckHeldSize(int64_t held_bytes, int64_t stored_bytes) {
  constexpr int64_t kAlwaysHeld = int64_t{64} << 20;
  constexpr int64_t kHeldPerStoredByte = 200;
  if (held_bytes <= kAlwaysHeld + kHeldPerStoredByte * stored_bytes) return absl::OkStatus();
  return InvalidArgument("the input is held in memory, and unpacks to more than the limit of ",
                         kAlwaysHeld, " bytes plus ", kHeldPerStoredByte,
                         " times its stored size; unpack it first");
}

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_HELD_SIZE_H_
