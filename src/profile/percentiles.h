#ifndef TEXTMILL_SRC_PROFILE_PERCENTILES_H_
#define TEXTMILL_SRC_PROFILE_PERCENTILES_H_

#include <string>

#include "core/status.h"

namespace textmill {

// The percentiles that a report gives.
inline constexpr int kThousandths[] = {1,   5,   10,  25,  50,  100, 250, 500,
                                       750, 900, 950, 975, 990, 995, 999};

// Such as "97.5".
inline std::string PercentileKey(uint64_t thousandths) {
  return Concat(thousandths / 10, '.', thousandths % 10);
}

}  // namespace textmill

#endif  // TEXTMILL_SRC_PROFILE_PERCENTILES_H_
