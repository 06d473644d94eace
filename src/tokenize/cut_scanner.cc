#include "tokenize/cut_scanner.h"

#include "unicode/simd_targets.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tokenize/cut_scanner.cc"
#include <hwy/foreach_target.h>
#include "unicode/simd-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace textmill::HWY_NAMESPACE {
namespace {

using tokenize::ByteSet;
using tokenize::CutScanner;
using tokenize::Window;

// The positions of the set bits of each byte.
alignas(16) constexpr auto kBitPositions = [] {
  std::array<std::array<uint16_t, 8>, 256> table{};
  for (size_t byte = 0; byte < 256; ++byte) {
    for (uint16_t bit = 0, count = 0; bit < 8; ++bit) {
      if (byte >> bit & 1) table[byte][count++] = bit;
    }
  }
  return table;
}();

HWY_INLINE ByteMask InAsciiSet(Bytes bytes, const ByteSet& set) {
  const ByteTag tag;
#if HWY_TARGET == HWY_SCALAR
  const uint8_t byte = hn::GetLane(bytes);
  return hn::FirstN(tag, byte < 0x80 && set.Has(static_cast<char>(byte)));
#else
  alignas(16) static constexpr uint8_t kBitOfHighHalf[16] = {1, 2, 4, 8, 16, 32, 64, 128};
  const Bytes row =
      hn::TableLookupBytes(hn::LoadDup128(tag, set.rows.data()), hn::And(bytes, hn::Set(tag, 15)));
  const Bytes bit =
      hn::TableLookupBytes(hn::LoadDup128(tag, kBitOfHighHalf), hn::ShiftRight<4>(bytes));
  return hn::Ne(hn::And(row, bit), hn::Zero(tag));
#endif
}

HWY_INLINE ByteMask InSet(Bytes bytes, const ByteSet& set) {
  const ByteMask ascii = InAsciiSet(bytes, set);
  return set.beyond_ascii ? hn::Or(ascii, IsNotAscii(bytes)) : ascii;
}

// One bit for each byte of a block, from `test(address of a vector)`.
template <class Test>
HWY_INLINE uint64_t BlockBits(const char* block, Test test) {
  uint64_t bits = 0;
  for (size_t lane = 0; lane < kBlockBytes; lane += hn::Lanes(ByteTag())) {
    bits |= BitsOf(test(block + lane)) << lane;
  }
  return bits;
}

// Moves each bit on by `kBytes`, with those that left the block before.
template <int kBytes>
HWY_INLINE uint64_t Later(uint64_t bits, uint64_t& carried) {
  const uint64_t moved = bits << kBytes | carried;
  carried = bits >> (64 - kBytes);
  return moved;
}

// Records the chunk starts that `starts_in(block)` gives, block by block.
template <class StartsIn>
HWY_INLINE void CollectStarts(Window& window, StartsIn starts_in) {
  const hn::CappedTag<uint16_t, 8> tag;
  const size_t size = window.size;
  uint16_t* out = window.starts;
  for (size_t offset = 0; offset <= size; offset += kBlockBytes) {
    uint64_t bits = starts_in(window.bytes + offset) | (offset == 0);
    if (size - offset < kBlockBytes) bits &= (uint64_t{1} << (size - offset)) - 1;
    window.start_bits[offset / kBlockBytes] = bits;
    window.chunks_before_block[offset / kBlockBytes] = out - window.starts;
    auto base = hn::Set(tag, offset);
    HWY_UNROLL(8)
    for (int shift = 0; shift < 64; shift += 8) {
      const auto byte = static_cast<uint8_t>(bits >> shift);
      for (size_t lane = 0; lane < 8; lane += hn::Lanes(tag)) {
        hn::StoreU(hn::Add(hn::Load(tag, &kBitPositions[byte][lane]), base), tag, out + lane);
      }
      out += hwy::PopCount(byte);
      base = hn::Add(base, hn::Set(tag, 8));
    }
  }
  window.chunks = out - window.starts;
  *out = size;
}

void ScanBert(const CutScanner& scanner, Window& window) {
  const ByteSet spaces = scanner.spaces;
  const ByteSet punctuation = scanner.punctuation;
  const bool ideographs = scanner.rules.bert_ideographs;
  const bool lowercase = scanner.rules.bert_lowercase;
  uint64_t carried = 0;
  uint64_t carried_wide = 0;
  CollectStarts(window, [&](char* block) HWY_ATTR {
    const uint64_t space = BlockBits(
        block, [&](const char* at) HWY_ATTR { return InAsciiSet(LoadBytes(at), spaces); });
    const uint64_t symbol = BlockBits(
        block, [&](const char* at) HWY_ATTR { return InAsciiSet(LoadBytes(at), punctuation); });
    // U+2010 to U+2027, and U+4000 to U+9FFF less the hexagrams: all are three bytes long.
    const uint64_t wide = BlockBits(block, [&](const char* at) HWY_ATTR {
      const Bytes lead = LoadBytes(at);
      const Bytes second = LoadBytes(at + 1);
      const ByteMask dash_or_quote = hn::And(hn::And(Is(lead, 0xE2), Is(second, 0x80)),
                                             InRange(LoadBytes(at + 2), 0x90, 0xA7));
      if (!ideographs) return dash_or_quote;
      const ByteMask hexagram = hn::And(Is(lead, 0xE4), Is(second, 0xB7));
      return hn::Or(dash_or_quote, hn::AndNot(hexagram, InRange(lead, 0xE4, 0xE9)));
    });
    for (size_t lane = 0; lowercase && lane < kBlockBytes; lane += hn::Lanes(ByteTag())) {
      StoreBytes(LowerAscii(LoadBytes(block + lane)), block + lane);
    }
    const uint64_t after = Later<1>(space | symbol, carried) | Later<3>(wide, carried_wide);
    return (after & ~space) | symbol | wide;
  });
}

void ScanSpaces(const CutScanner& scanner, Window& window) {
  const ByteSet spaces = scanner.spaces;
  const ByteSet punctuation = scanner.punctuation;
  const bool lone = scanner.rules.lone_punctuation;
  const auto is_marker = [](const char* at) HWY_ATTR {
    return InRange(LoadBytes(at), tokenize::kLowestMarker, 0xFF);
  };
  const auto is_space = [&](const char* at) HWY_ATTR { return InAsciiSet(LoadBytes(at), spaces); };
  uint64_t carried_solid = 0;
  uint64_t carried_letter = 0;
  CollectStarts(window, [&](const char* block) HWY_ATTR {
    const uint64_t solid = BlockBits(block, [](const char* at) HWY_ATTR {
      // Two ranges, since one may span at most 128 values.
      const Bytes bytes = LoadBytes(at);
      return hn::Or(InRange(bytes, '!', 0x7F), InRange(bytes, 0x80, tokenize::kLowestMarker - 1));
    });
    const uint64_t letter = BlockBits(block, [](const char* at) HWY_ATTR {
      return InRange(hn::Or(LoadBytes(at), hn::Set(ByteTag(), 0x20)), 'a', 'z');
    });
    const uint64_t symbol = BlockBits(block, [&](const char* at) HWY_ATTR {
      const ByteMask mask = InAsciiSet(LoadBytes(at), punctuation);
      return lone ? hn::And(mask, hn::Or(is_space(at + 1), is_marker(at + 1))) : mask;
    });
    return BlockBits(block, is_marker) |
           (BlockBits(block, is_space) & Later<1>(solid, carried_solid)) |
           (symbol & Later<1>(letter, carried_letter));
  });
}

size_t FindPair(std::string_view text, const ByteSet& first, const ByteSet& second) {
  const size_t lanes = hn::Lanes(ByteTag());
  size_t offset = 0;
  for (; text.size() > lanes && offset + 1 < text.size(); offset += lanes) {
    offset = HWY_MIN(offset, text.size() - lanes - 1);
    const char* at = text.data() + offset;
    const uint64_t bits =
        BitsOf(hn::And(InSet(LoadBytes(at), first), InSet(LoadBytes(at + 1), second)));
    if (bits != 0) return offset + std::countr_zero(bits);
  }
  for (; offset < text.size(); ++offset) {
    if (first.Has(text[offset]) && (offset + 1 == text.size() || second.Has(text[offset + 1]))) {
      break;
    }
  }
  return offset;
}

}  // namespace
}  // namespace textmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill {

HWY_EXPORT(ScanBert);
HWY_EXPORT(ScanSpaces);
HWY_EXPORT(FindPair);

namespace tokenize {

size_t FindBytePair(std::string_view text, const ByteSet& first, const ByteSet& second) {
  return HWY_DYNAMIC_DISPATCH(FindPair)(text, first, second);
}

CutScanner::CutScanner(const CutRules& cut_rules) : rules(cut_rules) {
  for (char c = 0; c < 0x7F; ++c) {
    if (rules.cuts.Has(c)) (IsAsciiPunctuation(c) ? punctuation : spaces).Add(c);
  }
  if (rules.bert) {
    spaces.Add('\t');
    spaces.Add('\r');
  }
}

void CutScanner::Scan(Window& window) const {
  if (rules.bert) return HWY_DYNAMIC_DISPATCH(ScanBert)(*this, window);
  HWY_DYNAMIC_DISPATCH(ScanSpaces)(*this, window);
}

}  // namespace tokenize
}  // namespace textmill
#endif  // HWY_ONCE
