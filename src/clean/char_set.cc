#include "clean/char_set.h"

#include <cstring>

#include "clean/characters.h"

namespace textmill::clean {

CharSet CharSet::WithFlag(unsigned any_flag) {
  CharSet set;
  set.Add(kCharFlags, [=](uint16_t flags) { return (flags & any_flag) != 0; });
  return set;
}

CharSet CharSet::OfAscii(std::string_view characters) {
  CharSet set;
  set.pages_.resize(kPages);
  for (const char c : characters) set.pages_[0][c / 8] |= 1 << c % 8;
  set.MakeFilter();
  return set;
}

void CharSet::MakeFilter() {
  // The characters that differ only in their last byte.
  const auto members = [&](size_t group) {
    uint64_t bits = 0;
    std::memcpy(&bits, &pages_[group / 2][group % 2 * 8], sizeof(bits));
    return bits;
  };
  const auto add_lead = [&](size_t lead) { filter_.leads[lead % 16] |= 1 << (lead / 16 - 8); };
  filter_ = {};
  for (size_t c = 0; c < 0x80; ++c)
    filter_.ascii[c % 16] |= (members(c / 64) >> c % 64 & 1) << c / 16;
  for (size_t lead = 0xC2; lead < 0xE0; ++lead) {
    if (members(lead - 0xC0) != 0) add_lead(lead);
  }
  for (size_t low = 0; low < 16; ++low) {
    // The gap is the longest run of second bytes that start no member. Surrogates are none.
    const size_t last = low == 0xD ? 0xA0 : 0xC0;
    for (size_t second = low == 0 ? 0xA0 : 0x80, begin = second; second < last; ++second) {
      if (members(low * 64 + second % 64) != 0) {
        add_lead(0xE0 + low);
        begin = second + 1;
      } else if (second - begin >= size_t{filter_.gap_end[low]} - filter_.gap_begin[low]) {
        filter_.gap_begin[low] = begin;
        filter_.gap_end[low] = second + 1;
      }
    }
  }
  for (size_t lead = 0xF0; lead <= 0xF4; ++lead) add_lead(lead);
}

}  // namespace textmill::clean
