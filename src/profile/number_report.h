#ifndef TEXTMILL_SRC_PROFILE_NUMBER_REPORT_H_
#define TEXTMILL_SRC_PROFILE_NUMBER_REPORT_H_

#include <string>

#include "profile/number_tally.h"

namespace textmill::tally {

// What a report says of one type of numbers.
struct NumberReport {
  // `numbers` must have a finite value.
  static NumberReport Of(const NumberTally& numbers, bool with_histogram);

  std::string stats;            // JSON.
  std::string histogram;        // JSON, or empty.
  double percentile_error = 0;  // As a share of the values that a percentile lies between.
  double histogram_error = 0;   // Of any count, as a share of all the values.
  bool has_total = false;  // The largest is the sum of the others, three or more of them over 0.
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_NUMBER_REPORT_H_
