#include "clean/spots.h"

#include <algorithm>
#include <bit>

#include "unicode/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "clean/spots.cc"
#include <hwy/foreach_target.h>

#include "unicode/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace textmill::HWY_NAMESPACE {
namespace {

using clean::Bitmap;
using clean::CharSet;
using clean::kTileBlocks;

constexpr CharSet::Page kBitOfLowBits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};

HWY_INLINE Bytes LowHalf(Bytes bytes) { return hn::And(bytes, Splat(15)); }

// Each index is under 16.
HWY_INLINE Bytes LookUp(const CharSet::Page& table, Bytes index) {
#if HWY_TARGET == HWY_SCALAR
  return Splat(table[hn::GetLane(index)]);
#else
  return hn::TableLookupBytes(hn::LoadDup128(ByteTag(), table.data()), index);
#endif
}

// Goes by the low three bits of each index, which is under 16.
HWY_INLINE ByteMask HasBit(Bytes bytes, Bytes index) {
  return hn::TestBit(bytes, LookUp(kBitOfLowBits, index));
}

template <class Test>
HWY_INLINE void SpotWhere(std::string_view run, Bitmap& spots, const Test& test) {
  uint64_t* const words = spots.Reset(run.size());
  for (size_t block = 0, blocks = spots.blocks(); block < blocks; ++block) {
    words[block] = BlockBits(run.data() + block * kBlockBytes, test);
  }
}

void SpotBytesIn(std::string_view run, uint8_t low, uint8_t high, Bitmap& spots) {
  SpotWhere(run, spots, [=](const char* at) HWY_ATTR { return InRange(LoadBytes(at), low, high); });
}

void SpotLinksIn(std::string_view run, Bitmap& spots) {
  SpotWhere(run, spots, [](const char* at) HWY_ATTR {
    const auto folded = [=](int offset)
                            HWY_ATTR { return hn::Or(LoadBytes(at + offset), Splat(0x20)); };
    const ByteMask http = hn::And(Is(folded(0), 'h'), Is(folded(3), 'p'));
    const ByteMask www = hn::And(Is(folded(0), 'w'), Is(folded(3), '.'));
    return hn::And(hn::Eq(folded(1), folded(2)), hn::Or(http, www));
  });
}

HWY_INLINE ByteMask PassesFilter(const CharSet::Filter& filter, const char* at) {
  const Bytes first = LoadBytes(at);
  const Bytes low = LowHalf(first);
  const Bytes high = hn::ShiftRight<4>(first);
  const Bytes row =
      hn::IfThenElse(IsNotAscii(first), LookUp(filter.leads, low), LookUp(filter.ascii, low));
  // Second bytes and the ends of gaps are all negative as signed bytes.
  const auto is_before = [=](const CharSet::Page& table) HWY_ATTR {
    const hn::RebindToSigned<ByteTag> tag;
    return hn::RebindMask(ByteTag(), hn::Lt(hn::BitCast(tag, LoadBytes(at + 1)),
                                            hn::BitCast(tag, LookUp(table, low))));
  };
  const ByteMask in_gap = hn::AndNot(is_before(filter.gap_begin), is_before(filter.gap_end));
  return hn::AndNot(hn::And(in_gap, Is(high, 0xE)), HasBit(row, high));
}

// Settles all characters of the block that are on the same page as the first of `open`: takes them
// from `open`, and from `spots` too unless they are in the set.
HWY_INLINE void SettlePage(const char* block, const CharSet::Page* pages, uint64_t& open,
                           uint64_t& spots) {
  const char* const first = block + std::countr_zero(open);
  const auto lead = static_cast<uint8_t>(first[0]);
  // A character of two bytes has its lead in place of the middle one.
  const size_t is_long = lead >= 0xE0 ? 1 : 0;
  const auto middle = static_cast<uint8_t>(first[is_long]);
  const CharSet::Page& page = pages[(lead & 15) * is_long << 5 | (middle & 0x3F) >> 1];
  const Bytes ignored = Splat(is_long ^ 1);
  const uint64_t on_page = BlockBits(block, [&](const char* at) HWY_ATTR {
    return hn::And(hn::Eq(hn::Or(LoadBytes(at), ignored), hn::Or(Splat(lead), ignored)),
                   Is(hn::Or(LoadBytes(at + is_long), Splat(1)), middle | 1));
  });
  const uint64_t in_set = BlockBits(block + is_long, [&](const char* at) HWY_ATTR {
    const Bytes last = LoadBytes(at + 1);
    const Bytes index = hn::Or(hn::ShiftLeft<3>(hn::And(LoadBytes(at), Splat(1))),
                               hn::And(hn::ShiftRight<3>(last), Splat(7)));
    return HasBit(LookUp(page, index), LowHalf(last));
  });
  open &= ~on_page;
  spots &= ~on_page | in_set;
}

void SpotCharactersIn(std::string_view run, const CharSet& set, Bitmap& spots) {
  const CharSet::Filter filter = set.filter();
  const CharSet::Page* const pages = set.pages();
  uint64_t* const words = spots.Reset(run.size());
  uint64_t open[kTileBlocks];
  for (size_t first = 0; first < spots.blocks(); first += kTileBlocks) {
    const size_t blocks = std::min(kTileBlocks, spots.blocks() - first);
    const char* const tile = run.data() + first * kBlockBytes;
    for (size_t block = 0; block < blocks; ++block) {
      const char* const bytes = tile + block * kBlockBytes;
      const uint64_t passed =
          BlockBits(bytes, [&](const char* at) HWY_ATTR { return PassesFilter(filter, at); });
      words[first + block] = passed;
      open[block] = passed & BlockBits(bytes, [](const char* at) HWY_ATTR {
                      return InRange(LoadBytes(at), 0xC0, 0xEF);
                    });
    }
    for (clean::NonzeroWords waiting(open, blocks); waiting.Refresh();) {
      for (const size_t block : waiting.indices()) {
        SettlePage(tile + block * kBlockBytes, pages, open[block], words[first + block]);
      }
    }
  }
}

}  // namespace
}  // namespace textmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill {

HWY_EXPORT(SpotBytesIn);
HWY_EXPORT(SpotCharactersIn);
HWY_EXPORT(SpotLinksIn);

void clean::SpotEveryByte(std::string_view run, Bitmap& spots) {
  uint64_t* const words = spots.Reset(run.size());
  std::fill_n(words, spots.blocks(), ~uint64_t{0});
}

void clean::SpotBytes(std::string_view run, uint8_t low, uint8_t high, Bitmap& spots) {
  HWY_DYNAMIC_DISPATCH(SpotBytesIn)(run, low, high, spots);
}

void clean::SpotCharacters(std::string_view run, const CharSet& set, Bitmap& spots) {
  HWY_DYNAMIC_DISPATCH(SpotCharactersIn)(run, set, spots);
}

void clean::SpotLinks(std::string_view run, Bitmap& spots) {
  HWY_DYNAMIC_DISPATCH(SpotLinksIn)(run, spots);
}

}  // namespace textmill
#endif
