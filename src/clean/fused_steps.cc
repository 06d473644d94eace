#include "clean/fused_steps.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "unicode/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "clean/fused_steps.cc"
#include <hwy/foreach_target.h>

#include "unicode/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace textmill::HWY_NAMESPACE {
namespace {

using clean::CharacterRules;
using clean::Origin;
using clean::WordSet;

constexpr size_t kLanes = hn::MaxLanes(ByteTag());
constexpr size_t kUsualWordBytes = 32;
constexpr int kUsualStretches = 4;

HWY_INLINE Bytes Splat(uint8_t value) { return hn::Set(ByteTag(), value); }
HWY_INLINE bool Any(ByteMask mask) { return !hn::AllFalse(ByteTag(), mask); }
// Lower case for letters; other bytes change too.
HWY_INLINE Bytes Folded(Bytes bytes) { return hn::Or(bytes, Splat(0x20)); }

class AsciiMapper {
 public:
  explicit HWY_INLINE AsciiMapper(const CharacterRules& rules)
      : rules_(rules), all_bits_(Splat(0)), html_(Is(all_bits_, 1)), http_(html_) {}

  HWY_INLINE void Map(const char* from, char* to) {
    const Bytes bytes = LoadBytes(from);
    all_bits_ = hn::Or(all_bits_, bytes);
    html_ = hn::Or(html_, InRange(bytes, ';', '<'));
    const ByteMask letter = InRange(Folded(bytes), 'a', 'z');
    const Bytes cased = rules_.lowercase ? hn::IfThenElse(letter, Folded(bytes), bytes) : bytes;
    Bytes mapped = hn::IfThenElse(Kept(bytes, letter), cased, Splat(' '));
    if (rules_.ascii_only) {
      ByteMask blanked = InRange(bytes, 0x80, clean::kFirstMarker - 1);
      if (rules_.strip_punctuation) blanked = hn::Or(blanked, Is(bytes, '_'));
      mapped = hn::IfThenElse(blanked, Splat(rules_.blanked_letter), mapped);
    }
    StoreBytes(mapped, to);
  }

  // Also looks at the byte before `from`, for the "tp" of "http", which is rare elsewhere.
  HWY_INLINE void MapAndPair(const char* from, char* to) {
    http_ = hn::Or(http_,
                   hn::And(Is(Folded(LoadBytes(from - 1)), 't'), Is(Folded(LoadBytes(from)), 'p')));
    Map(from, to);
  }

  HWY_INLINE unsigned hints() const {
    return (Any(IsNotAscii(all_bits_)) ? clean::kHasWideCharacters : 0U) |
           (Any(html_) ? clean::kMayHaveHtml : 0U) | (Any(http_) ? clean::kMayHaveHttp : 0U);
  }

 private:
  HWY_INLINE ByteMask Kept(Bytes bytes, ByteMask letter) const {
    const ByteMask word = hn::Or(hn::Or(letter, InRange(bytes, '0', '9')), IsNotAscii(bytes));
    if (rules_.strip_punctuation && rules_.collapse_whitespace) return word;
    const ByteMask space = hn::Or(InRange(bytes, '\t', '\r'), InRange(bytes, 0x1C, ' '));
    if (rules_.strip_punctuation) return hn::Or(word, space);
    return rules_.collapse_whitespace ? hn::Not(space) : hn::Eq(bytes, bytes);
  }

  CharacterRules rules_;
  Bytes all_bits_;
  ByteMask html_;
  ByteMask http_;
};

unsigned MapAscii(std::string_view text, const CharacterRules& rules, char* mapped) {
  AsciiMapper mapper(rules);
  const char* from = text.data();
  size_t size = text.size();
  char padded[kLanes + 1];
  if (size <= kLanes) {
    std::memset(padded, ' ', sizeof(padded));
    std::copy_n(from, size, padded);
    from = padded;
    size = sizeof(padded);
  }
  // The first and the last vector overlap the others, so that no load leaves the text.
  mapper.Map(from, mapped);
  for (size_t at = 1; at < size - kLanes; at += kLanes) mapper.MapAndPair(from + at, mapped + at);
  mapper.MapAndPair(from + size - kLanes, mapped + size - kLanes);
  return mapper.hints();
}

// Bit i says whether byte i of the block starts a character outside ASCII that may need mapping.
HWY_INLINE uint64_t WideStarts(const char* block) {
  uint64_t bits = 0;
  for (size_t lane = 0; lane < kBlockBytes; lane += kLanes) {
    const Bytes bytes = LoadBytes(block + lane);
    // From U+5000 to U+9FFF all are letters without case.
    bits |= BitsOf(hn::AndNot(InRange(bytes, 0xE5, 0xE9), InRange(bytes, 0xC2, 0xF4))) << lane;
  }
  return bits;
}

// The same for a block that may end with the text.
HWY_INLINE uint64_t WideStarts(std::string_view text, size_t base) {
  const size_t left = text.size() - base;
  if (left >= kBlockBytes) return WideStarts(&text[base]);
  if (base > 0) return WideStarts(&text[text.size() - kBlockBytes]) >> (kBlockBytes - left);
  char padded[kBlockBytes] = {};
  std::copy(text.begin(), text.end(), padded);
  return WideStarts(padded);
}

bool MapWide(std::string_view text, const CharacterRules& rules, char* mapped) {
  // A character is already right in `mapped` if, of the flags `watched`, it has just `usual`.
  const unsigned usual = rules.ascii_only          ? clean::kRegexWordChar
                         : rules.strip_punctuation ? clean::kWordChar
                                                   : 0;
  const unsigned lowered = rules.ascii_only ? clean::kIrregularLowercase : clean::kHasLowercase;
  const unsigned watched = usual | clean::kSpaceChar | (rules.lowercase ? lowered : 0);
  const CodePointTable<uint16_t> flags_of = clean::kCharFlags;
  for (size_t base = 0; base < text.size(); base += kBlockBytes) {
    for (uint64_t starts = WideStarts(text, base); starts != 0; starts &= starts - 1) {
      const size_t at = base + std::countr_zero(starts);
      const char* end = &text[at];
      const char32_t c = DecodeUtf8(end);
      const uint16_t flags = flags_of[c];
      if ((flags & watched) == usual) [[likely]] {
        continue;
      }
      if (rules.lowercase && (flags & clean::kIrregularLowercase) != 0) return false;
      if (rules.Blanks(flags)) {
        // Two stores that may overlap cover two to four bytes.
        std::memset(mapped + at, ' ', 2);
        std::memset(mapped + (end - text.data()) - 2, ' ', 2);
      } else if (rules.lowercase) {
        EncodeUtf8(c + clean::kCharLowercaseStep[c], mapped + at);
      }
    }
  }
  return true;
}

// Bit i says whether byte i of the block is part of a word.
HWY_INLINE uint64_t WordBits(const char* block) {
  uint64_t gaps = 0;
  for (size_t lane = 0; lane < kBlockBytes; lane += kLanes) {
    const Bytes bytes = LoadBytes(block + lane);
    gaps |= BitsOf(hn::Or(Is(bytes, ' '), Is(bytes, clean::kGlue))) << lane;
  }
  return ~gaps;
}

// Copies pieces of mapped text, each with more bytes than it has, which the next one overwrites.
template <bool kAligned>
struct PieceWriter {
  const char* mapped;
  size_t mapped_size;
  const Origin* origins;
  char* out;
  Origin* out_origins;
  size_t size = 0;

  HWY_INLINE void Copy(size_t begin, size_t count, size_t copied_bytes) {
    std::memcpy(out + size, mapped + begin, copied_bytes);
    if constexpr (kAligned) {
      const size_t end = std::min(begin + count, mapped_size);
      if (begin < end) std::copy(origins + begin, origins + end, out_origins + size);
    }
  }

  // Each word is followed by a space, which the last one does not keep.
  size_t Finish() const { return size - (size != 0 ? 1 : 0); }
};

// Most spaces stay, so this copies the long stretches between those that go.
template <class Writer>
HWY_INLINE size_t JoinAllWords(Writer writer) {
  uint64_t in_word = 0;
  for (size_t base = 0; base <= writer.mapped_size; base += kBlockBytes) {
    const uint64_t word = WordBits(writer.mapped + base);
    const uint64_t kept = word | word << 1 | in_word;
    in_word = word >> 63;
    uint64_t starts = kept & ~(kept << 1);
    uint64_t ends = ~kept & kept << 1;
    do {
      // Stretches past the last are empty, and cost less than a branch that is often wrong.
      for (int stretch = 0; stretch < kUsualStretches; ++stretch) {
        const size_t begin = std::countr_zero(starts);
        const size_t count = std::countr_zero(ends) - begin;
        writer.Copy(base + begin, count, kBlockBytes);
        writer.size += count;
        starts &= starts - 1;
        ends &= ends - 1;
      }
    } while (starts != 0);
  }
  return writer.Finish();
}

template <class Writer>
HWY_INLINE size_t JoinWordsExcept(const WordSet::View stopwords, Writer writer) {
  uint64_t in_word = 0;
  size_t begin = 0;
  uint64_t next_word = WordBits(writer.mapped);
  for (size_t base = 0; base <= writer.mapped_size; base += kBlockBytes) {
    // Read a block ahead, so that it is ready when the loop below ends sooner than predicted.
    const uint64_t word = std::exchange(next_word, WordBits(writer.mapped + base + kBlockBytes));
    const uint64_t after_word = word << 1 | in_word;
    uint64_t starts = word & ~after_word;
    begin = in_word != 0 ? begin : base + std::countr_zero(starts);
    starts &= starts - (in_word ^ 1);
    in_word = word >> 63;
    for (uint64_t ends = ~word & after_word; ends != 0; ends &= ends - 1) {
      const size_t count = base + std::countr_zero(ends) - begin;
      const bool drop = stopwords.Has(writer.mapped + begin, count);
      if (count <= kUsualWordBytes) [[likely]] {
        writer.Copy(begin, count + 1, kUsualWordBytes);
      } else {
        writer.Copy(begin, count + 1, count);
      }
      writer.out[writer.size + count] = ' ';
      writer.size += (count + 1) & (static_cast<size_t>(drop) - 1);
      begin = base + std::countr_zero(starts);
      starts &= starts - 1;
    }
  }
  return writer.Finish();
}

size_t JoinWords(char* mapped, size_t size, const WordSet* stopwords, char* out,
                 const Origin* origins, Origin* out_origins) {
  std::memset(mapped + size, ' ', kBlockBytes);
  if (origins != nullptr) {
    const PieceWriter<true> writer{mapped, size, origins, out, out_origins};
    return stopwords != nullptr ? JoinWordsExcept(stopwords->view(), writer) : JoinAllWords(writer);
  }
  const PieceWriter<false> writer{mapped, size, nullptr, out, nullptr};
  return stopwords != nullptr ? JoinWordsExcept(stopwords->view(), writer) : JoinAllWords(writer);
}

clean::FusedSteps TargetFusedSteps() { return {MapAscii, MapWide, JoinWords}; }

}  // namespace
}  // namespace textmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill {

HWY_EXPORT(TargetFusedSteps);

clean::FusedSteps clean::FusedStepsForThisCpu() { return HWY_DYNAMIC_DISPATCH(TargetFusedSteps)(); }

}  // namespace textmill
#endif
