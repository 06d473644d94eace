#ifndef TEXTMILL_SRC_UNICODE_CODE_POINT_TABLE_H_
#define TEXTMILL_SRC_UNICODE_CODE_POINT_TABLE_H_

#include <cstdint>

namespace textmill {

// A value for each code point, in two loads. tables/table_writer.py writes these.
template <class T>
struct CodePointTable {
  static constexpr int kBlockBits = 7;

  const uint16_t* blocks;
  const T* values;

  constexpr T operator[](char32_t c) const {
    return values[blocks[c >> kBlockBits] << kBlockBits | (c & ((1 << kBlockBits) - 1))];
  }
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_UNICODE_CODE_POINT_TABLE_H_
