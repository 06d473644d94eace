// Numbers as people write them in a cell. Neither function depends on the locale.
#ifndef TEXTMILL_SRC_DATASET_NUMBERS_H_
#define TEXTMILL_SRC_DATASET_NUMBERS_H_

#include <cstdint>
#include <optional>
#include <string_view>

namespace textmill {

// Decimal digits, with a sign and outer white space allowed. Nothing if out of range.
std::optional<int64_t> ParseInt64(std::string_view text);

// Also a fraction, an exponent, "inf" and "nan".
std::optional<double> ParseFloat64(std::string_view text);

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_NUMBERS_H_
