#ifndef TEXTMILL_SRC_CLEAN_CHAR_SET_H_
#define TEXTMILL_SRC_CLEAN_CHAR_SET_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "unicode/code_point_table.h"

namespace textmill::clean {

// Characters that a step looks for, as tables for vector look-ups.
class CharSet {
 public:
  // A page holds a bit for each of 128 characters.
  using Page = std::array<uint8_t, 16>;
  static constexpr size_t kPages = 512;

  // The tables that rule out most characters by their first two bytes. Each goes by the low half of
  // the first byte.
  struct Filter {
    Page ascii;  // Bit i: the character with the high half i is in the set.
    Page leads;  // Bit i: a character in the set may start with the high half 8 + i.
    // None of three bytes has a second byte from `gap_begin` up to, but without, `gap_end`.
    Page gap_begin;
    Page gap_end;
  };

  // Those with any of these CharFlags.
  static CharSet WithFlag(unsigned any_flag);
  static CharSet OfAscii(std::string_view characters);

  // Adds each character from `first` on whose value in `table` is wanted.
  template <class T, class Predicate>
  void Add(CodePointTable<T> table, Predicate wanted, char32_t first = 0) {
    pages_.resize(kPages);
    Page bits{};
    for (size_t page = first / 128, known = kPages; page < kPages; ++page) {
      if (known == kPages || table.blocks[known] != table.blocks[page]) {
        known = page;
        const T* values = &table.values[size_t{table.blocks[page]} * 128];
        for (uint8_t& byte : bits) {
          byte = 0;
          for (int bit = 0; bit < 8; ++bit) byte |= static_cast<int>(wanted(*values++)) << bit;
        }
      }
      for (size_t byte = 0; byte < bits.size(); ++byte) pages_[page][byte] |= bits[byte];
    }
    MakeFilter();
  }

  bool empty() const { return pages_.empty(); }
  const Filter& filter() const { return filter_; }
  // Up to U+FFFF. Any character beyond counts as a member.
  const Page* pages() const { return pages_.data(); }

 private:
  void MakeFilter();

  std::vector<Page> pages_;
  Filter filter_{};
};

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_CHAR_SET_H_
