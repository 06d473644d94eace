// Turns 64 bytes of text into bit masks. Compiled once for each Highway target: include it after
// hwy/foreach_target.h, which in turn follows unicode/simd_targets.h.
#if defined(TEXTMILL_SRC_UNICODE_SIMD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TEXTMILL_SRC_UNICODE_SIMD_INL_H_
#undef TEXTMILL_SRC_UNICODE_SIMD_INL_H_
#else
#define TEXTMILL_SRC_UNICODE_SIMD_INL_H_
#endif

#include <hwy/highway.h>

#include <array>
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

// One bit for each byte of a block, from `test(address of a vector)`.
template <class Test>
HWY_INLINE uint64_t BlockBits(const char* block, Test test) {
  uint64_t bits = 0;
  for (size_t lane = 0; lane < kBlockBytes; lane += hn::Lanes(ByteTag())) {
    bits |= BitsOf(test(block + lane)) << lane;
  }
  return bits;
}

HWY_INLINE Bytes Splat(uint8_t value) { return hn::Set(ByteTag(), value); }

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

// The positions of the set bits of each byte.
template <class Position>
alignas(16) inline constexpr auto kBitPositions = [] {
  std::array<std::array<Position, 8>, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) {
    for (Position bit = 0, count = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) != 0) table[byte][count++] = bit;
    }
  }
  return table;
}();

}  // namespace textmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TEXTMILL_SRC_UNICODE_SIMD_INL_H_
