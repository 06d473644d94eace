#include "diacritics/plain_run.h"

#include <array>
#include <bit>
#include <cstring>

#include "diacritics/marks.h"
#include "unicode/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "diacritics/plain_run.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace textmill::diacritics::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

size_t ReadPlainRunsInVectors(std::string_view, size_t, const UnitCursor&, std::span<PlainRun>) {
  return 0;
}

#else

namespace hn = hwy::HWY_NAMESPACE;

// A lane holds the two bytes of one character.
using PairTag = hn::Full128<uint16_t>;
using Pairs = hn::Vec<PairTag>;
constexpr size_t kPairs = 8;
// A letter is judged by the three characters after it.
constexpr size_t kBytesRead = 2 * (kPairs + 3);

HWY_INLINE Pairs Each(uint16_t value) { return hn::Set(PairTag(), value); }

HWY_INLINE Pairs LoadPairs(const char* at) {
  return hn::BitCast(PairTag(),
                     hn::LoadU(hn::Full128<uint8_t>(), reinterpret_cast<const uint8_t*>(at)));
}

// All ones where the first byte is `lead` and the second is from `low` to `high`.
HWY_INLINE Pairs IsPair(Pairs pairs, uint8_t lead, uint8_t low, uint8_t high) {
  const hn::Full128<uint8_t> bytes;
  const auto above = hn::Sub(hn::BitCast(bytes, pairs), hn::BitCast(bytes, Each(low << 8 | lead)));
  const auto excess = hn::SaturatedSub(above, hn::BitCast(bytes, Each((high - low) << 8)));
  return hn::VecFromMask(PairTag(), hn::Eq(hn::BitCast(PairTag(), excess), Each(0)));
}

HWY_INLINE Pairs AreMarks(Pairs pairs) { return IsPair(pairs, 0xD9, 0x8B, 0x92); }

// Of the lanes that are marks.
HWY_INLINE Pairs ClassesOf(Pairs pairs) {
  static constexpr auto kByLowBits = [] {
    std::array<uint8_t, 16> classes{};
    for (char32_t mark = kFirstMark; IsMark(mark); ++mark)
      classes[mark % 8 + 8] = ClassOfMark(mark);
    return classes;
  }();
  const Pairs index = hn::Or(hn::And(hn::ShiftRight<8>(pairs), Each(7)), Each(8));
  return hn::TableLookupBytes(hn::LoadU(hn::Full128<uint8_t>(), kByLowBits.data()), index);
}

HWY_INLINE uint32_t LaneBits(Pairs ones) {
  uint8_t bits[8] = {};
  hn::StoreMaskBits(PairTag(), hn::MaskFromVec(ones), bits);
  return bits[0];
}

// As Compress(), which in Highway 1.0 copies its table to the stack at each call.
HWY_INLINE Pairs KeepLanes(Pairs values, uint32_t bits) {
  static constexpr auto kShuffles = [] {
    std::array<std::array<uint16_t, kPairs>, 1 << kPairs> shuffles{};
    for (size_t set = 0; set < shuffles.size(); ++set) {
      for (size_t lane = 0, kept = 0; lane < kPairs; ++lane) {
        if ((set >> lane & 1) != 0) shuffles[set][kept++] = 0x0100 + 0x0202 * lane;
      }
    }
    return shuffles;
  }();
  return hn::TableLookupBytes(values, hn::LoadU(PairTag(), kShuffles[bits].data()));
}

HWY_INLINE void StoreWidened(Pairs values, uint32_t more, void* out) {
  const hn::Full128<uint32_t> wide;
  const auto addend = hn::Set(wide, more);
  auto* const lanes = static_cast<uint32_t*>(out);
  hn::StoreU(hn::Add(hn::ZipLower(wide, values, Each(0)), addend), wide, lanes);
  hn::StoreU(hn::Add(hn::ZipUpper(wide, values, Each(0)), addend), wide, lanes + kPairs / 2);
}

// Reads two bytes. Whether they are a letter is left to the vectors.
HWY_INLINE size_t MayStartRun(const char* bytes) {
  return size_t{(bytes[0] & 0xFE) == 0xD8} & size_t{!IsMarkAt(bytes)};
}

size_t ReadPlainRunsInVectors(std::string_view line, size_t begin, const UnitCursor& cursor,
                              std::span<PlainRun> runs) {
  if (line.size() - begin < 2 || MayStartRun(&line[begin]) == 0) return 0;
  const UnitCursor out = cursor;
  char padded[kBytesRead];
  size_t count = 0;
  for (size_t at = begin, units = 0;;) {
    const char* bytes = line.data() + at;
    if (line.size() - at < kBytesRead) [[unlikely]] {
      std::memset(padded, 0, sizeof(padded));
      bytes = static_cast<char*>(std::memcpy(padded, bytes, line.size() - at));
    }
    const Pairs pairs = LoadPairs(bytes);
    const Pairs has_one = AreMarks(LoadPairs(bytes + 2));
    const Pairs has_two = hn::And(has_one, AreMarks(LoadPairs(bytes + 4)));
    const Pairs first = hn::And(has_one, ClassesOf(LoadPairs(bytes + 2)));
    const Pairs second = hn::And(has_two, ClassesOf(LoadPairs(bytes + 4)));
    const Pairs labels = hn::Add(first, second);
    // Two marks must be a shadda and a vowel other than sukun, and there must be no third.
    const auto is_pair = hn::And(hn::TestBit(hn::Xor(first, second), Each(kShadda)),
                                 hn::Not(hn::Eq(labels, Each(kShadda + kSukun))));
    const Pairs malformed = hn::And(has_two, hn::Or(hn::VecFromMask(PairTag(), hn::Not(is_pair)),
                                                    AreMarks(LoadPairs(bytes + 6))));
    const Pairs letters = hn::Or(IsPair(pairs, 0xD8, 0xA1, 0xBA), IsPair(pairs, 0xD9, 0x81, 0x8A));

    // What lies past the end of the run is written too, and later overwritten.
    const uint32_t letter_bits = LaneBits(letters);
    const Pairs kept = KeepLanes(pairs, letter_bits);
    const Pairs places = hn::Iota(PairTag(), 0);
    const Pairs facts = KeepLanes(hn::Or(labels, hn::ShiftLeft<9>(places)), letter_bits);
    const Pairs bases = hn::Or(hn::ShiftLeft<6>(hn::And(kept, Each(0x1F))),
                               hn::And(hn::ShiftRight<8>(kept), Each(0x3F)));
    const hn::Full128<uint8_t> whole;
    const hn::Full64<uint8_t> half;
    StoreWidened(bases, 0, out.bases + units);
    StoreWidened(hn::ShiftRight<8>(facts), at, out.offsets + units);
    hn::StoreU(hn::DemoteTo(half, hn::BitCast(hn::Full128<int16_t>(), hn::And(facts, Each(0xFF)))),
               half, out.labels + units);
    hn::StoreU(hn::BitCast(whole, kept), whole,
               reinterpret_cast<uint8_t*>(out.letters + 2 * units));

    size_t taken = std::countr_one(LaneBits(hn::Or(letters, AreMarks(pairs))));
    const uint32_t refused = LaneBits(malformed) & letter_bits & ((1U << taken) - 1);
    if (refused != 0) [[unlikely]] {
      taken = std::countr_zero(refused);
    }
    units += std::popcount(letter_bits & ((1U << taken) - 1));
    at += 2 * taken;
    if (at == begin) return count;  // A run with no letter.

    // Arithmetic, since where a word ends cannot be predicted.
    const char* const next = bytes + 2 * taken;
    const size_t ended = taken < kPairs;
    runs[count] = {static_cast<uint32_t>(at), static_cast<uint32_t>(units)};
    count += ended;
    const size_t goes_on = size_t{next[0] == ' '} & MayStartRun(next + 1);
    if (ended > goes_on || count == runs.size()) return count;
    at += ended;
    begin = at * ended;  // Within a run it is 0, which `at` has passed.
  }
}

#endif

}  // namespace textmill::diacritics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill::diacritics {

HWY_EXPORT(ReadPlainRunsInVectors);

size_t ReadPlainRuns(std::string_view line, size_t begin, const UnitCursor& out,
                     std::span<PlainRun> runs) {
  return HWY_DYNAMIC_DISPATCH(ReadPlainRunsInVectors)(line, begin, out, runs);
}

}  // namespace textmill::diacritics
#endif
