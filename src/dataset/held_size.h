#ifndef TEXTMILL_SRC_DATASET_HELD_SIZE_H_
#define TEXTMILL_SRC_DATASET_HELD_SIZE_H_

#include <algorithm>
#include <cstdint>

#include "core/status.h"
#include "textmill/monitor.h"

namespace textmill {

// For a job that keeps its input in memory, which a small compressed file could otherwise fill.
inline absl::Status CheckHeldSize(int64_t held_bytes, const Progress& read,
                                  int64_t always_held = int64_t{64} << 20) {
  const int64_t stored_bytes = std::max(read.bytes, read.total_bytes);
  constexpr int64_t kHeldPerStoredByte = 200;
  if (held_bytes <= always_held + kHeldPerStoredByte * stored_bytes) return absl::OkStatus();
  return InvalidArgument("the input is held in memory, and unpacks to more than the limit of ",
                         always_held, " bytes plus ", kHeldPerStoredByte,
                         " times its stored size; store it as plain text");
}

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_HELD_SIZE_H_
