// A token as the cache holds it. The low 32 bits are the id and, above it, the running score's
// exponent limit. A 64-bit cell also has the span and whether the token starts a word.
#ifndef TEXTMILL_SRC_TOKENIZE_CELL_H_
#define TEXTMILL_SRC_TOKENIZE_CELL_H_

#include <cstdint>

#include "tokenize/model.h"

namespace textmill::tokenize {

inline constexpr int kIdBits = 24;
inline constexpr uint32_t kIdMask = (1 << kIdBits) - 1;

template <class Cell>
inline constexpr bool kHasPlace = sizeof(Cell) == 8;

// The span must end below 2^15.
template <class Cell>
Cell CellOf(const Token& token, uint8_t exponent_limit = 0) {
  const uint64_t place = token.span.begin | token.span.end << 16 | token.starts_word << 31;
  return static_cast<Cell>(place << 32 | uint32_t{exponent_limit} << kIdBits |
                           static_cast<uint32_t>(token.id));
}

// Adding this to a cell moves its span on by `bytes`.
template <class Cell>
Cell SpanShift(size_t bytes) {
  return static_cast<Cell>(bytes * 0x0001'0001'0000'0000);
}

inline Token TokenOf(uint64_t cell) {
  const auto place = static_cast<uint32_t>(cell >> 32);
  return {static_cast<int32_t>(cell), {place & 0xFFFF, place >> 16 & 0x7FFF}, place >> 31};
}

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_CELL_H_
