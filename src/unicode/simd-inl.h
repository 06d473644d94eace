// Turns 64 bytes of text into bit masks. Compiled once for each Highway target: include it after
// hwy/foreach_target.h, which in turn follows unicode/simd_targets.h.
#if defined(TEXTMILL_SRC_UNICODE_SIMD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TEXTMILL_SRC_UNICODE_SIMD_INL_H_
#undef TEXTMILL_SRC_UNICODE_SIMD_INL_H_
#else
#define TEXTMILL_SRC_UNICODE_SIMD_INL_H_
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace textmill::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Scanners work on blocks of this many bytes, one bit a byte.
constexpr size_t kBlockBytes = 64;

using ByteTag = hn::CappedTag<uint8_t, kBlockBytes>;
using Bytes = hn::Vec<ByteTag>;
using ByteMask = hn::Mask<ByteTag>;

HWY_INLINE Bytes LoadBytes(const char* at) {
  return hn::LoadU(ByteTag(), reinterpret_cast<const uint8_t*>(at));
}

HWY_INLINE void StoreBytes(Bytes bytes, char* at) {
  hn::StoreU(bytes, ByteTag(), reinterpret_cast<uint8_t*>(at));
}

// Bit i is lane i of `mask`.
template <class Tag>
HWY_INLINE uint64_t BitsOf(Tag tag, hn::Mask<Tag> mask) {
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(tag, mask, bytes);
  uint64_t bits = 0;
  std::memcpy(&bits, bytes, HWY_MAX(size_t{1}, hn::Lanes(tag) / 8));
  return bits;
}

HWY_INLINE uint64_t BitsOf(ByteMask mask) { return BitsOf(ByteTag(), mask); }

HWY_INLINE ByteMask Is(Bytes bytes, uint8_t value) {
  return hn::Eq(bytes, hn::Set(ByteTag(), value));
}

// Bytes from `low` to `high`, both included.
HWY_INLINE ByteMask InRange(Bytes bytes, uint8_t low, uint8_t high) {
  // Shifted so that one signed comparison, which every target has, does it.
  const hn::RebindToSigned<ByteTag> tag;
  const Bytes shifted = hn::Add(bytes, hn::Set(ByteTag(), static_cast<uint8_t>(0x80 - low)));
  const auto limit = hn::Set(tag, static_cast<int8_t>(high - low - 127));
  return hn::RebindMask(ByteTag(), hn::Lt(hn::BitCast(tag, shifted), limit));
}

HWY_INLINE ByteMask IsNotAscii(Bytes bytes) {
  const hn::RebindToSigned<ByteTag> tag;
  return hn::RebindMask(ByteTag(), hn::Lt(hn::BitCast(tag, bytes), hn::Zero(tag)));
}

HWY_INLINE Bytes LowerAscii(Bytes bytes) {
  return hn::Or(bytes, hn::IfThenElseZero(InRange(bytes, 'A', 'Z'), hn::Set(ByteTag(), 0x20)));
}

}  // namespace textmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TEXTMILL_SRC_UNICODE_SIMD_INL_H_
