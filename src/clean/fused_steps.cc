#include "clean/fused_steps.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "clean/spots.h"
#include "unicode/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "clean/fused_steps.cc"
#include <hwy/foreach_target.h>

#include "unicode/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace textmill::HWY_NAMESPACE {
namespace {

using clean::Bitmap;
using clean::CharacterRules;
using clean::kFiller;
using clean::MappedText;
using clean::WordSet;

constexpr size_t kLanes = hn::MaxLanes(ByteTag());

template <bool kStripPunctuation, bool kCollapse>
HWY_INLINE Bytes BlankAscii(Bytes bytes) {
  const ByteMask letter = InRange(hn::Or(bytes, Splat(0x20)), 'a', 'z');
  const ByteMask word = hn::Or(hn::Or(letter, InRange(bytes, '0', '9')), IsNotAscii(bytes));
  const ByteMask space = hn::Or(InRange(bytes, '\t', '\r'), InRange(bytes, 0x1C, ' '));
  if constexpr (kStripPunctuation) {
    return hn::IfThenElse(kCollapse ? word : hn::Or(word, space), bytes, Splat(' '));
  }
  return kCollapse ? hn::IfThenElse(space, Splat(' '), bytes) : bytes;
}

template <bool kStripPunctuation, bool kCollapse>
bool MapBytes(std::string_view run, const CharacterRules rules, char* mapped) {
  const Bytes case_bit = Splat(rules.lowercase ? 0x20 : 0);
  const Bytes blank_lead = Splat(rules.glues ? kFiller : ' ');
  const Bytes blank_tail = Splat(rules.glues || !kCollapse ? kFiller : ' ');
  Bytes all_bits = Splat(0);
  for (size_t at = 0; at < run.size(); at += kLanes) {
    const Bytes bytes = LoadBytes(run.data() + at);
    all_bits = hn::Or(all_bits, bytes);
    Bytes result = hn::Or(BlankAscii<kStripPunctuation, kCollapse>(bytes),
                          hn::IfThenElseZero(InRange(bytes, 'A', 'Z'), case_bit));
    if (rules.ascii_only) {
      ByteMask lead = InRange(bytes, 0xC0, clean::kFirstMarker - 1);
      if constexpr (kStripPunctuation) lead = hn::Or(lead, Is(bytes, '_'));
      result = hn::IfThenElse(InRange(bytes, 0x80, 0xBF), blank_tail,
                              hn::IfThenElse(lead, blank_lead, result));
    }
    StoreBytes(result, mapped + at);
  }
  std::memset(mapped + run.size(), ' ', clean::kSlack);
  return !hn::AllFalse(ByteTag(), IsNotAscii(all_bits));
}

// Applies `rules` to ASCII, and ascii_only to all. Returns whether there is more than ASCII.
bool MapAscii(std::string_view run, const CharacterRules& rules, char* mapped) {
  if (rules.strip_punctuation) {
    return (rules.collapse_whitespace ? MapBytes<true, true> : MapBytes<true, false>)(run, rules,
                                                                                      mapped);
  }
  return (rules.collapse_whitespace ? MapBytes<false, true> : MapBytes<false, false>)(run, rules,
                                                                                      mapped);
}

// Marks the bytes that are neither kFiller nor `other`.
void MarkAllBut(const MappedText& mapped, uint8_t other, Bitmap& marks) {
  uint64_t* const words = marks.Reset(mapped.size());
  const char* at = mapped.data();
  for (size_t block = 0, blocks = marks.blocks(); block < blocks; ++block) {
    uint64_t gaps = 0;
    for (size_t lane = 0; lane < kBlockBytes; lane += kLanes, at += kLanes) {
      gaps |= BitsOf(hn::Or(Is(LoadBytes(at), other), Is(LoadBytes(at), kFiller))) << lane;
    }
    words[block] = ~gaps;
  }
}

void MarkListed(const MappedText& mapped, const Bitmap& words, const WordSet& set, Bitmap& listed) {
  const WordSet::View view = set.view();
  const uint64_t* const in = words.words();
  uint64_t* const out = listed.Reset(mapped.size());
  const char* text = mapped.data();
  uint64_t in_word = 0;
  for (size_t block = 0, blocks = words.blocks(); block < blocks; ++block, text += kBlockBytes) {
    const uint64_t word = in[block];
    const uint64_t next_gaps = ~in[block + 1];
    uint64_t starts = word & ~(word << 1 | in_word);
    uint64_t ends = ~word & word << 1 & -(starts & -starts);
    in_word = word >> 63;
    // The last word may end in the next block.
    const size_t last_end = kBlockBytes + std::countr_zero(next_gaps);
    uint64_t found = 0;
    for (; starts != 0; starts &= starts - 1, ends &= ends - 1) {
      const size_t begin = std::countr_zero(starts);
      const size_t end = ends != 0 ? std::countr_zero(ends) : last_end;
      found |= static_cast<uint64_t>(view.Has(text + begin, end - begin)) << begin;
    }
    out[block] = found;
  }
}

void BlankFillers(MappedText& mapped) {
  for (char *at = mapped.data(), *end = at + mapped.size(); at < end; at += kLanes) {
    StoreBytes(hn::IfThenElse(Is(LoadBytes(at), kFiller), Splat(' '), LoadBytes(at)), at);
  }
}

void MarkSpaces(std::span<const size_t> ends, Bitmap& words) {
  uint64_t* const bits = words.words();
  uint64_t in_word = 0;
  for (uint64_t& word : std::span(bits, words.blocks())) {
    const uint64_t after_word = word << 1 | in_word;
    in_word = word >> 63;
    word |= after_word;
  }
  size_t begin = 0;
  for (const size_t end : ends) {
    size_t block = end / 64;
    uint64_t before = bits[block] & ~uint64_t{0} >> (63 - end % 64);
    while (before == 0 && block > begin / 64) before = bits[--block];
    const size_t last = block * 64 + std::bit_width(before | 1) - 1;
    if (last >= begin) words.Set(last, false);
    begin = end + 1;
  }
}

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE char* PackBlock(const char* from, uint64_t kept, char* out) {
  for (; kept != 0; kept &= kept - 1) *out++ = from[std::countr_zero(kept)];
  return out;
}
#else
HWY_INLINE char* PackBlock(const char* from, uint64_t kept, char* out) {
  const hn::Full64<uint8_t> tag;
  for (size_t at = 0; at < kBlockBytes; at += 8, kept >>= 8) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const uint8_t*>(from + at));
    const auto positions = hn::LoadU(tag, kBitPositions<uint8_t>[kept & 0xFF].data());
    hn::StoreU(hn::TableLookupBytes(bytes, positions), tag, reinterpret_cast<uint8_t*>(out));
    out += std::popcount(kept & 0xFF);
  }
  return out;
}
#endif

void PackBytes(const MappedText& mapped, const Bitmap& kept, std::span<size_t> ends, char* out,
               size_t& size) {
  // Where each block starts in `out`. The ends are moved a tile at a time.
  size_t starts[clean::kTileBlocks];
  const uint64_t* const words = kept.words();
  const char* from = mapped.data();
  char* next = out + size;
  auto end = ends.begin();
  for (size_t first = 0; first < kept.blocks(); first += clean::kTileBlocks) {
    const size_t last = std::min(first + clean::kTileBlocks, kept.blocks());
    for (size_t block = first; block < last; ++block, from += kBlockBytes) {
      starts[block - first] = next - out;
      next = PackBlock(from, words[block], next);
    }
    for (; end != ends.end() && *end / 64 < last; ++end) {
      const uint64_t earlier = words[*end / 64] & ((uint64_t{1} << *end % 64) - 1);
      *end = starts[*end / 64 - first] + std::popcount(earlier);
    }
  }
  size = next - out;
}

}  // namespace
}  // namespace textmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill {

HWY_EXPORT(MapAscii);
HWY_EXPORT(MarkAllBut);
HWY_EXPORT(MarkListed);
HWY_EXPORT(BlankFillers);
HWY_EXPORT(MarkSpaces);
HWY_EXPORT(PackBytes);

namespace clean {
namespace {

// What is left to do for a character outside ASCII after MapAscii().
class WideRules {
 public:
  explicit WideRules(const CharacterRules& rules)
      : irregular_(rules.lowercase ? kIrregularLowercase : 0),
        lowered_(rules.lowercase && !rules.ascii_only ? kHasLowercase : 0),
        blanked_(rules.collapse_whitespace && !rules.ascii_only ? kSpaceChar : 0),
        spared_(rules.ascii_only          ? (rules.glues ? kRegexWordChar : 0)
                : rules.strip_punctuation ? kWordChar | kSpaceChar
                                          : 0) {}

  bool none() const { return (irregular_ | blanked_ | spared_) == 0; }
  bool IsIrregular(uint16_t flags) const { return (flags & irregular_) != 0; }
  bool Lowers(uint16_t flags) const { return (flags & lowered_) != 0; }
  bool Blanks(uint16_t flags) const {
    return (flags & blanked_) != 0 || (spared_ != 0 && (flags & spared_) == 0);
  }

 private:
  uint16_t irregular_;
  uint16_t lowered_;
  uint16_t blanked_;
  uint16_t spared_;  // If it has flags, a character is blanked unless it has one of them.
};

}  // namespace

CharacterMap::CharacterMap(const CharacterRules& rules) : rules_(rules) {
  const WideRules wide(rules);
  if (wide.none()) return;
  const auto changes = [&](uint16_t flags) {
    return wide.IsIrregular(flags) || wide.Lowers(flags) || wide.Blanks(flags);
  };
  wide_.Add(kCharFlags, changes, 0x80);
}

bool CharacterMap::Map(RowEditor& rows, MappedText& mapped) const {
  const std::string_view run = rows.run();
  char* const out = mapped.Reset(run.size());
  if (!HWY_DYNAMIC_DISPATCH(MapAscii)(run, rules_, out) || wide_.empty()) return true;
  SpotCharacters(run, wide_, rows.spots());
  const WideRules wide(rules_);
  const char tail = static_cast<char>(rules_.collapse_whitespace ? ' ' : kFiller);
  const CodePointTable<uint16_t> flags_of = kCharFlags;
  const CodePointTable<int32_t> step_of = kCharLowercaseStep;
  bool regular = true;
  rows.spots().TakeEach([=, &regular](size_t at) {
    const char* end = &run[at];
    const char32_t c = DecodeUtf8(end);
    const uint16_t flags = flags_of[c];
    if (wide.IsIrregular(flags)) [[unlikely]] {
      if (c != U'Σ') {
        regular = false;
      } else if (wide.Lowers(flags)) {
        EncodeUtf8(LowercaseSigma(run, CharAt(run, at)), out + at);
      }
    } else if (wide.Blanks(flags)) {
      // Two stores that may overlap cover two to four bytes.
      std::memset(out + at, tail, 2);
      std::memset(out + (end - run.data()) - 2, tail, 2);
      out[at] = ' ';
    } else if (wide.Lowers(flags)) {
      EncodeUtf8(c + step_of[c], out + at);
    }
  });
  return regular;
}

void MarkUnfilled(const MappedText& mapped, Bitmap& marks) {
  HWY_DYNAMIC_DISPATCH(MarkAllBut)(mapped, kFiller, marks);
  const size_t last = marks.blocks() - 1;
  marks.words()[last] &= ~uint64_t{0} >> (63 - (mapped.size() - 1) % 64);
}

void MarkWords(const MappedText& mapped, Bitmap& words) {
  HWY_DYNAMIC_DISPATCH(MarkAllBut)(mapped, ' ', words);
}

void MarkListedWords(const MappedText& mapped, const Bitmap& words, const WordSet& set,
                     Bitmap& listed) {
  HWY_DYNAMIC_DISPATCH(MarkListed)(mapped, words, set, listed);
}

void UnmarkListedWords(MappedText& mapped, const WordSet& set, Bitmap& words, Bitmap& listed) {
  MarkListedWords(mapped, words, set, listed);
  bool carry = false;
  for (size_t block = 0; block < words.blocks(); ++block) {
    // Adding its first bit carries through a word, and so clears it.
    uint64_t& word = words.words()[block];
    const uint64_t sum = word + (listed.words()[block] | static_cast<uint64_t>(carry));
    carry = sum < word;
    word &= sum;
  }
  HWY_DYNAMIC_DISPATCH(BlankFillers)(mapped);
}

void MarkSpacesBetween(std::span<const size_t> ends, Bitmap& words) {
  HWY_DYNAMIC_DISPATCH(MarkSpaces)(ends, words);
}

void Pack(const MappedText& mapped, const Bitmap& kept, std::span<size_t> ends, Buffer<char>& out) {
  size_t size = out.size();
  // The spaces after the rows are kept either all or not at all.
  out.reserve(size + mapped.size() - (kept.Has(ends[0]) ? 0 : ends.size()) + kSlack);
  HWY_DYNAMIC_DISPATCH(PackBytes)(mapped, kept, ends, out.data(), size);
  out.resize(size);
}

}  // namespace clean
}  // namespace textmill
#endif
