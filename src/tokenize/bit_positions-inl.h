// Turns a bit mask into a list. Compiled once for each Highway target, like unicode/simd-inl.h.
#if defined(TEXTMILL_SRC_TOKENIZE_BIT_POSITIONS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TEXTMILL_SRC_TOKENIZE_BIT_POSITIONS_INL_H_
#undef TEXTMILL_SRC_TOKENIZE_BIT_POSITIONS_INL_H_
#else
#define TEXTMILL_SRC_TOKENIZE_BIT_POSITIONS_INL_H_
#endif

#include <span>

#include "unicode/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace textmill::HWY_NAMESPACE {

// Writes the position of each set bit of `words`, and returns their end. It may write 8 more.
HWY_INLINE uint16_t* ListBits(std::span<const uint64_t> words, uint16_t* out) {
  const hn::CappedTag<uint16_t, 8> tag;
  const auto eight = hn::Set(tag, 8);
  auto base = hn::Zero(tag);
  const auto* const bytes = reinterpret_cast<const uint8_t*>(words.data());
  for (size_t first = 0; first < words.size_bytes(); first += 8) {
    HWY_UNROLL(8)
    for (size_t i = 0; i < 8; ++i) {
      const size_t byte = bytes[first + i];
      for (size_t lane = 0; lane < 8; lane += hn::Lanes(tag)) {
        hn::StoreU(hn::Add(hn::Load(tag, &kBitPositions<uint16_t>[byte][lane]), base), tag,
                   out + lane);
      }
      out += hwy::PopCount(byte);
      base = hn::Add(base, eight);
    }
  }
  return out;
}

}  // namespace textmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TEXTMILL_SRC_TOKENIZE_BIT_POSITIONS_INL_H_
