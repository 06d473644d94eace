#ifndef TEXTMILL_SRC_DIACRITICS_ARRAYS_H_
#define TEXTMILL_SRC_DIACRITICS_ARRAYS_H_

#include <span>

#include "absl/status/statusor.h"
#include "diacritics/plan.h"

namespace textmill::diacritics {

// The sizes of the axes of a row.
struct RowSizes {
  size_t tokens = 0;
  size_t words = 0;
  size_t letters = 0;
  size_t characters = 0;  // In the flat layout.
};

// The least that holds all of the windows that the limits let in.
RowSizes LongestOf(const Settings& settings, std::span<const Window> windows);

// Pads windows into a batch, which has no counters.
absl::StatusOr<Batch> WriteArrays(const Settings& settings, std::span<const Window> windows);

}  // namespace textmill::diacritics

#endif  // TEXTMILL_SRC_DIACRITICS_ARRAYS_H_
