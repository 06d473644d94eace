#include "cli/decimal.h"

namespace textmill::cli {

constinit const std::array<uint32_t, 10'000> kFourDigits = [] {
  std::array<uint32_t, 10'000> table{};
  for (uint32_t number = 1; number < table.size(); ++number) {
    table[number] = table[number / 10] >> 8 | number % 10 << 24;
  }
  return table;
}();

}  // namespace textmill::cli
