#include "tokenize/cut_scanner.h"

#include "tokenize/characters.h"
#include "unicode/simd_targets.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tokenize/cut_scanner.cc"
#include <hwy/foreach_target.h>
#include "tokenize/bit_positions-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace textmill::HWY_NAMESPACE {
namespace {

using tokenize::ByteSet;
using tokenize::CutScanner;
using tokenize::Window;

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

// Moves each bit on by `kBytes`, with those that left the block before.
template <int kBytes>
HWY_INLINE uint64_t Later(uint64_t bits, uint64_t& carried) {
  const uint64_t moved = bits << kBytes | carried;
  carried = bits >> (64 - kBytes);
  return moved;
}

// Marks the chunk starts that `starts_in(block)` gives, block by block.
template <class StartsIn>
HWY_INLINE void MarkStarts(Window& window, StartsIn starts_in) {
  for (size_t block = 0, last = window.size / kBlockBytes; block <= last; ++block) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past any object.
    __builtin_prefetch(reinterpret_cast<void*>(window.upcoming[block]), 0, /*locality=*/2);
    window.start_bits[block] = starts_in(window.bytes + block * kBlockBytes);
  }
}

HWY_INLINE void ListStarts(Window& window) {
  const std::span<uint64_t> bits(window.start_bits, window.size / kBlockBytes + 1);
  bits.front() |= 1;
  bits.back() &= (uint64_t{1} << window.size % kBlockBytes) - 1;
  *ListBits(bits, window.starts) = window.size;
  size_t chunks = 0;
  for (size_t block = 0; block < bits.size(); ++block) {
    window.chunks_before_block[block] = chunks;
    chunks += hwy::PopCount(bits[block]);
  }
  window.chunks = chunks;
}

// The blocks that need a second look, for their bytes beyond ASCII. They are listed without a
// branch, which could not be predicted.
class WideBlocks {
 public:
  HWY_INLINE void AddIf(bool wide, const char* block) {
    *end_ = block;
    end_ += wide;
  }
  const char* const* begin() const { return blocks_; }
  const char* const* end() const { return end_; }

 private:
  const char* blocks_[Window::kBlocks + 1];
  const char** end_ = blocks_;
};

HWY_INLINE uint64_t WideBits(const char* block) {
  return BlockBits(block, [](const char* at) HWY_ATTR { return IsNotAscii(LoadBytes(at)); });
}

HWY_INLINE uint64_t BitsInRange(const char* block, uint8_t low, uint8_t high) {
  return BlockBits(block,
                   [&](const char* at) HWY_ATTR { return InRange(LoadBytes(at), low, high); });
}

HWY_INLINE uint64_t LetterBits(const char* block) {
  return BlockBits(block, [](const char* at) HWY_ATTR {
    return InRange(hn::Or(LoadBytes(at), hn::Set(ByteTag(), 0x20)), 'a', 'z');
  });
}

void ScanBert(const CutScanner& scanner, Window& window) {
  const ByteSet spaces = scanner.spaces;
  const ByteSet punctuation = scanner.punctuation;
  const Bytes to_lower = hn::Set(ByteTag(), scanner.rules.bert_lowercase ? 0x20 : 0);
  WideBlocks wide_blocks;
  uint64_t carried = 0;
  MarkStarts(window, [&](char* block) HWY_ATTR {
    const uint64_t space = BlockBits(
        block, [&](const char* at) HWY_ATTR { return InAsciiSet(LoadBytes(at), spaces); });
    const uint64_t symbol = BlockBits(
        block, [&](const char* at) HWY_ATTR { return InAsciiSet(LoadBytes(at), punctuation); });
    wide_blocks.AddIf(WideBits(block) != 0, block);
    for (size_t lane = 0; lane < kBlockBytes; lane += hn::Lanes(ByteTag())) {
      const Bytes bytes = LoadBytes(block + lane);
      StoreBytes(hn::Or(bytes, hn::IfThenElseZero(InRange(bytes, 'A', 'Z'), to_lower)),
                 block + lane);
    }
    return (Later<1>(space | symbol, carried) & ~space) | symbol;
  });

  // U+2010 to U+2027, and U+4000 to U+9FFF less the hexagrams: all are three bytes long.
  const uint64_t ideographs = scanner.rules.bert_ideographs ? ~uint64_t{0} : 0;
  for (const char* const block : wide_blocks) {
    const uint64_t dash_or_quote = BlockBits(block, [](const char* at) HWY_ATTR {
      return hn::And(hn::And(Is(LoadBytes(at), 0xE2), Is(LoadBytes(at + 1), 0x80)),
                     InRange(LoadBytes(at + 2), 0x90, 0xA7));
    });
    const uint64_t ideograph = BlockBits(block, [](const char* at) HWY_ATTR {
      const ByteMask hexagram = hn::And(Is(LoadBytes(at), 0xE4), Is(LoadBytes(at + 1), 0xB7));
      return hn::AndNot(hexagram, InRange(LoadBytes(at), 0xE4, 0xE9));
    });
    const uint64_t alone = dash_or_quote | (ideograph & ideographs);
    const uint64_t before_no_space = alone & ~BitsInRange(block + 3, ' ', ' ');
    uint64_t* const bits = &window.start_bits[(block - window.bytes) / kBlockBytes];
    bits[0] |= alone | before_no_space << 3;
    bits[1] |= before_no_space >> 61;
  }
  ListStarts(window);
}

// Those of a block's `seams` that are open.
HWY_INLINE uint64_t OpenSeams(const char* block, uint64_t seams, const tokenize::Seams& rule) {
  uint64_t open = 0;
  for (; seams != 0; seams &= seams - 1) {
    const size_t at = hwy::Num0BitsBelowLS1Bit_Nonzero64(seams);
    open |= uint64_t{rule.IsOpen(*(block + at - 1), block[at])} << at;
  }
  return open;
}

// Those of a block's `seams` that are between two letters. After an ASCII one that is not enough: a
// word may start after 's.
uint64_t SeamsInWords(const char* block, uint64_t seams) {
  for (uint64_t left = seams; left != 0; left &= left - 1) {
    const char* after = block + std::countr_zero(left);
    const char* before = after - 1;
    while (IsContinuationByte(*before)) --before;
    if (before == after - 1 || !tokenize::IsLetter(tokenize::NextTraits(before)) ||
        !tokenize::IsLetter(tokenize::NextTraits(after))) {
      seams ^= left & -left;
    }
  }
  return seams;
}

HWY_INLINE void CutOpenSeams(const tokenize::Seams& rule, const WideBlocks& blocks, bool keep_words,
                             Window& window) {
  for (const char* const block : blocks) {
    const size_t offset = block - window.bytes;
    const uint64_t lead = BitsInRange(block, 0xC2, 0xF7);
    // After a no-break space the cut would be undone, at more cost.
    const uint64_t after_wide =
        BitsInRange(block - 1, 0x80, 0xBF) & ~BitsInRange(block - 2, 0xC2, 0xC2);
    uint64_t seams = (lead & LetterBits(block - 1)) | ((lead | LetterBits(block)) & after_wide);
    // What follows the text is no UTF-8.
    if (window.size - offset < kBlockBytes) seams &= (uint64_t{1} << (window.size - offset)) - 1;
    seams = OpenSeams(block, seams, rule);
    window.start_bits[offset / kBlockBytes] |= keep_words ? SeamsInWords(block, seams) : seams;
  }
}

void ScanSpaces(const CutScanner& scanner, Window& window, bool keep_words) {
  const ByteSet spaces = scanner.spaces;
  const ByteSet punctuation = scanner.punctuation;
  const ByteSet open_to_letters = keep_words ? ByteSet() : scanner.open_to_letters;
  const bool lone = scanner.rules.lone_punctuation;
  const auto is_marker = [](const char* at) HWY_ATTR {
    return InRange(LoadBytes(at), tokenize::kLowestMarker, 0xFF);
  };
  const auto is_space = [&](const char* at) HWY_ATTR { return InAsciiSet(LoadBytes(at), spaces); };
  WideBlocks wide_blocks;
  uint64_t carried_solid = 0;
  uint64_t carried_letter = 0;
  uint64_t carried_open = 0;
  MarkStarts(window, [&](const char* block) HWY_ATTR {
    const uint64_t marker = BlockBits(block, is_marker);
    const uint64_t wide = WideBits(block) & ~marker;
    wide_blocks.AddIf(wide != 0, block);
    const uint64_t solid = BitsInRange(block, '!', 0x7F) | wide;
    const uint64_t symbol = BlockBits(block, [&](const char* at) HWY_ATTR {
      const ByteMask mask = InAsciiSet(LoadBytes(at), punctuation);
      return lone ? hn::And(mask, hn::Or(is_space(at + 1), is_marker(at + 1))) : mask;
    });
    const uint64_t open = BlockBits(
        block, [&](const char* at) HWY_ATTR { return InAsciiSet(LoadBytes(at), open_to_letters); });
    const uint64_t letter = LetterBits(block);
    return marker | (BlockBits(block, is_space) & Later<1>(solid, carried_solid)) |
           (symbol & Later<1>(letter, carried_letter)) | (letter & Later<1>(open, carried_open));
  });
  if (!scanner.rules.seams.empty()) {
    CutOpenSeams(scanner.rules.seams, wide_blocks, keep_words, window);
  }
  ListStarts(window);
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
  for (char c = '!'; c < 0x7F && !rules.seams.empty(); ++c) {
    bool open = IsAsciiPunctuation(c) && c != '\'';
    for (char letter = 'A'; letter <= 'z'; ++letter) {
      open &= !IsAsciiLetter(letter) || rules.seams.IsOpen(c, letter);
    }
    if (open) open_to_letters.Add(c);
  }
  if (rules.bert) {
    spaces.Add('\t');
    spaces.Add('\r');
  }
}

void CutScanner::Scan(Window& window, bool keep_words) const {
  if (rules.bert) return HWY_DYNAMIC_DISPATCH(ScanBert)(*this, window);
  HWY_DYNAMIC_DISPATCH(ScanSpaces)(*this, window, keep_words);
}

}  // namespace tokenize
}  // namespace textmill
#endif  // HWY_ONCE
