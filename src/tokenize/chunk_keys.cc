#include "tokenize/chunk_keys.h"

#include <array>
#include <cstring>

#include "unicode/simd_targets.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tokenize/chunk_keys.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace textmill::tokenize::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kKeyBytes = sizeof(ChunkKey);

// For each length, the bytes of a key that hold the chunk.
alignas(64) constexpr auto kMasks = [] {
  std::array<uint8_t, kKeyBytes*(kKeyBytes + 1)> masks{};
  for (size_t length = 0; length < kKeyBytes; ++length) {
    for (size_t byte = 1; byte <= length; ++byte) masks[length * kKeyBytes + byte] = 0xFF;
  }
  return masks;
}();

// From the first and the last 16 bytes, which between them are all of nearly every word.
HWY_INLINE ChunkKey LongKey(const char* chunk, size_t length, uint8_t padding) {
  length -= length > kKeyBytes && static_cast<uint8_t>(chunk[length - 1]) == padding;
  uint64_t words[4];
  std::memcpy(words, chunk, kKeyBytes);
  std::memcpy(words + 2, chunk + length - kKeyBytes, kKeyBytes);
  const uint64_t low = words[0] * 0x9E3779B97F4A7C15 + std::rotl(words[2], 13) + (length << 8);
  return {(low & ~uint64_t{0xFF}) | ChunkKey::kLongMark, words[1] * 0xD6E8FEB86659FD93 + words[3]};
}

void FillKeys(const Window& window, size_t first, size_t count, const KeySettings& settings,
              KeyGroup& group) {
  const uint16_t* const starts = window.starts + first;
  const char* const bytes = window.bytes;

  const hn::CappedTag<int16_t, 32> length_tag;
  const auto* const edges = reinterpret_cast<const int16_t*>(starts);
  const auto too_long = hn::Set(length_tag, kKeyBytes);
  alignas(64) int16_t mask_offsets[KeyGroup::kChunks];
  uint64_t long_chunks[KeyGroup::kChunks / 64] = {};
  for (size_t i = 0; i < count; i += hn::Lanes(length_tag)) {
    const auto length = hn::Min(
        hn::Sub(hn::LoadU(length_tag, edges + i + 1), hn::LoadU(length_tag, edges + i)), too_long);
    hn::Store(hn::ShiftLeft<4>(hn::Max(length, hn::Zero(length_tag))), length_tag,
              mask_offsets + i);
    uint64_t bits = 0;
    hn::StoreMaskBits(length_tag,
                      hn::And(hn::Eq(length, too_long), hn::FirstN(length_tag, count - i)),
                      reinterpret_cast<uint8_t*>(&bits));
    long_chunks[i / 64] |= bits << i % 64;
  }

  const hn::CappedTag<uint8_t, kKeyBytes> key_tag;
  const auto padding = hn::Set(key_tag, settings.padding);
  const auto* const before_chunk =
      reinterpret_cast<const uint8_t*>(window.margin) + Window::kMargin - 1;
  auto* const keys = reinterpret_cast<uint8_t*>(group.keys);
  HWY_UNROLL(4)
  for (size_t i = 0; i < count; ++i) {
    for (size_t lane = 0; lane < kKeyBytes; lane += hn::Lanes(key_tag)) {
      const auto text = hn::Xor(hn::LoadU(key_tag, before_chunk + starts[i] + lane), padding);
      const auto mask = hn::Load(key_tag, &kMasks[static_cast<uint16_t>(mask_offsets[i]) + lane]);
      hn::Store(hn::And(text, mask), key_tag, keys + i * kKeyBytes + lane);
    }
  }
  for (size_t base = 0; base < count; base += 64) {
    for (uint64_t bits = long_chunks[base / 64]; bits != 0; bits &= bits - 1) {
      const size_t i = base + std::countr_zero(bits);
      group.keys[i] = LongKey(bytes + starts[i], starts[i + 1] - starts[i], settings.padding);
    }
  }

  const hn::CappedTag<uint32_t, 16> tag;
  const int discarded_bits = 32 - settings.bucket_bits;
  const int bucket_size_bits = settings.bucket_size_bits;
  for (size_t i = 0; i < count; i += hn::Lanes(tag)) {
    hn::Vec<decltype(tag)> a, b, c, d;
    hn::LoadInterleaved4(tag, reinterpret_cast<const uint32_t*>(group.keys + i), a, b, c, d);
    auto hash = hn::Add(
        hn::Add(hn::RotateRight<8>(a), hn::Mul(b, hn::Set(tag, 0x85EBCA77))),
        hn::Add(hn::Mul(c, hn::Set(tag, 0xC2B2AE3D)), hn::Mul(d, hn::Set(tag, 0x27D4EB2F))));
    hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<15>(hash)), hn::Set(tag, 0x9E3779B1));
    hn::Store(hn::ShiftLeftSame(hn::ShiftRightSame(hash, discarded_bits), bucket_size_bits), tag,
              group.buckets + i);
  }
}

}  // namespace
}  // namespace textmill::tokenize::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill::tokenize {

HWY_EXPORT(FillKeys);

void MakeKeys(const Window& window, size_t first, size_t count, const KeySettings& settings,
              KeyGroup& group) {
  HWY_DYNAMIC_DISPATCH(FillKeys)(window, first, count, settings, group);
}

}  // namespace textmill::tokenize
#endif  // HWY_ONCE
