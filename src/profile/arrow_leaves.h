// Tallies Arrow values that are not null and have nothing nested in them.
#ifndef TEXTMILL_SRC_PROFILE_ARROW_LEAVES_H_
#define TEXTMILL_SRC_PROFILE_ARROW_LEAVES_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "profile/number_tally.h"
#include "textmill/arrow_abi.h"
#include "textmill/task.h"

namespace textmill::tally {

// Here a RowRange counts the rows of an array before its offset is added.

template <class T>
const T* ElementsOf(const ArrowArray& array, int buffer) {
  return static_cast<const T*>(array.buffers[buffer]) + array.offset;
}

// `format` is one of Arrow's letters for integers and floats.
void AddArrowNumbers(char format, const ArrowArray& array, RowRange rows, NumberTally& numbers);

struct DecimalType {
  // Takes what follows "d:" in a format.
  static std::optional<DecimalType> Parse(std::string_view parameters);

  int scale = 0;
  int bytes = 0;
};

void AddArrowDecimals(DecimalType type, const ArrowArray& array, RowRange rows,
                      NumberTally& decimals);

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_ARROW_LEAVES_H_
