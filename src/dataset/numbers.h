// Numbers as people write them in a cell. Nothing here depends on the locale.
#ifndef TEXTMILL_SRC_DATASET_NUMBERS_H_
#define TEXTMILL_SRC_DATASET_NUMBERS_H_

#include <cstdint>
#include <optional>
#include <string_view>

namespace textmill {

// Decimal digits, with a sign and outer white space allowed. False if out of range.
bool ReadInt64(std::string_view text, int64_t& number);

// Also a fraction, an exponent, "inf" and "nan".
bool ReadFloat64(std::string_view text, double& number);

// Not for hot loops: GCC passes an optional through memory, in a way that stalls the CPU.
inline std::optional<int64_t> ParseInt64(std::string_view text) {
  int64_t number = 0;
  return ReadInt64(text, number) ? std::optional(number) : std::nullopt;
}

inline std::optional<double> ParseFloat64(std::string_view text) {
  double number = 0;
  return ReadFloat64(text, number) ? std::optional(number) : std::nullopt;
}

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_NUMBERS_H_
