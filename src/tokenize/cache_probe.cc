#include "tokenize/cache_probe.h"

#include <cstring>

#include "unicode/simd_targets.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tokenize/cache_probe.cc"
#include <hwy/foreach_target.h>
#include "tokenize/bit_positions-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace textmill::HWY_NAMESPACE {
namespace {

using tokenize::ChunkKey;
using tokenize::Probes;
using tokenize::SlotTable;
using tokenize::Window;

constexpr size_t kKeyBytes = sizeof(ChunkKey);

// Four vectors of keys make one vector of these. The first has the keys of chunks 0, 4, 8 and so
// on.
using LaneTag = hn::CappedTag<uint32_t, kBlockBytes / 4>;
using Lanes = hn::Vec<LaneTag>;
constexpr size_t kLanes = hn::MaxLanes(LaneTag());
constexpr size_t kKeysInVector = HWY_MAX(kLanes / 4, 1);

// So few chunks that their keys stay in the nearest cache.
struct Group {
  const char* text;
  const uint16_t* starts;
  uint32_t* slots;
  size_t count;
  alignas(64) ChunkKey keys[Probes::kGroup];
  uint8_t lengths[Probes::kGroup + kKeyBytes];  // At most kKeyBytes, which is too long.
  uint64_t too_long[Probes::kGroup / 64];

  static size_t PlaceOfKey(size_t chunk) {
    if (kKeysInVector == 1) return chunk;
    return chunk / kLanes * kLanes + chunk % 4 * kKeysInVector + chunk % kLanes / 4;
  }
};

HWY_INLINE uint32_t BucketOf(const ChunkKey& key, const SlotTable& table) {
  const uint64_t hash = ((key.low ^ key.low >> 32) + key.high) * 0x9E3779B97F4A7C15;
  return hash >> (64 - table.bucket_bits) << (table.slot_size_bits + 1);
}

HWY_INLINE const ChunkKey& KeyAt(const char* slot) {
  return *reinterpret_cast<const ChunkKey*>(slot);
}

HWY_INLINE void MeasureChunks(Group& group) {
  const hn::CappedTag<int16_t, 32> tag;
  const hn::Rebind<uint8_t, decltype(tag)> byte_tag;
  const auto* const edges = reinterpret_cast<const int16_t*>(group.starts);
  const auto too_long = hn::Set(tag, kKeyBytes);
  for (size_t first = 0; first < group.count; first += 64) {
    for (size_t i = first; i < first + 64; i += hn::Lanes(tag)) {
      const auto length = hn::Sub(hn::LoadU(tag, edges + i + 1), hn::LoadU(tag, edges + i));
      hn::StoreU(hn::DemoteTo(byte_tag, hn::Min(length, too_long)), byte_tag, group.lengths + i);
    }
  }
  for (size_t first = 0; first < group.count; first += 64) {
    uint64_t bits = 0;
    for (size_t i = 0; i < 64; i += hn::Lanes(ByteTag())) {
      bits |= BitsOf(Is(hn::LoadU(ByteTag(), group.lengths + first + i), kKeyBytes)) << i;
    }
    group.too_long[first / 64] = bits & ~uint64_t{0} >> (64 - HWY_MIN(group.count - first, 64));
  }
}

// From the first and the last 16 bytes, which between them are all of nearly every word.
HWY_INLINE void MakeLongKeys(uint8_t padding, const SlotTable& table, Group& group) {
  for (size_t first = 0; first < group.count; first += 64) {
    for (uint64_t bits = group.too_long[first / 64]; bits != 0; bits &= bits - 1) {
      const size_t i = first + std::countr_zero(bits);
      const char* const chunk = group.text + group.starts[i];
      size_t length = group.starts[i + 1] - group.starts[i];
      length -= length > kKeyBytes && static_cast<uint8_t>(chunk[length - 1]) == padding;
      uint64_t words[4];
      std::memcpy(words, chunk, kKeyBytes);
      std::memcpy(words + 2, chunk + length - kKeyBytes, kKeyBytes);
      const uint64_t low = words[0] * 0x9E3779B97F4A7C15 + std::rotl(words[2], 13) + (length << 8);
      ChunkKey& key = group.keys[Group::PlaceOfKey(i)];
      key = {(low & ~uint64_t{0xFF}) | ChunkKey::kLong | ChunkKey::kInSlot,
             words[1] * 0xD6E8FEB86659FD93 + words[3]};
      group.slots[i] = BucketOf(key, table);
    }
  }
}

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE void MakeShortKeys(uint8_t padding, const SlotTable& table, Group& group) {
  for (size_t i = 0; i < group.count; ++i) {
    uint8_t key[kKeyBytes + 1] = {ChunkKey::kInSlot};
    for (size_t at = 0; at < group.lengths[i]; ++at) {
      key[1 + at] = group.text[group.starts[i] + at] ^ padding;
    }
    std::memcpy(&group.keys[i], key, kKeyBytes);
    group.slots[i] = BucketOf(group.keys[i], table);
  }
}

HWY_INLINE uint64_t FirstSlotHits(const char* table, const Group& group, size_t first,
                                  size_t count) {
  uint64_t bits = 0;
  for (size_t i = 0; i < count; ++i) {
    bits |= uint64_t{KeyAt(table + group.slots[first + i]).Matches(group.keys[first + i])} << i;
  }
  return bits;
}

#else

// A key's worth of bytes from every fourth of the offsets.
template <class Tag, class Offset>
HWY_INLINE hn::Vec<Tag> LoadEach(Tag tag, const char* base, const Offset* offsets) {
  if constexpr (hn::MaxLanes(Tag()) == kKeyBytes) {
    return hn::LoadU(tag, reinterpret_cast<const uint8_t*>(base) + offsets[0]);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, LoadEach(half, base, offsets + 4 * hn::MaxLanes(half) / kKeyBytes),
                       LoadEach(half, base, offsets));
  }
}

// One lane for each key, in the order of the chunks: its four lanes, joined.
template <class Join>
HWY_INLINE Lanes FoldKeys(const Lanes (&keys)[4], Join join) {
  const LaneTag tag;
  const hn::Repartition<uint64_t, LaneTag> pair_tag;
  const auto fold = [&](auto by, Lanes a, Lanes b) HWY_ATTR {
    return join(hn::BitCast(tag, hn::InterleaveLower(by, hn::BitCast(by, a), hn::BitCast(by, b))),
                hn::BitCast(tag, hn::InterleaveUpper(by, hn::BitCast(by, a), hn::BitCast(by, b))));
  };
  const Lanes folded = fold(pair_tag, fold(tag, keys[0], keys[1]), fold(tag, keys[2], keys[3]));
  return folded;
}

HWY_INLINE void MakeShortKeys(uint8_t padding, const SlotTable& table, Group& group) {
  alignas(64) static constexpr auto kKeyOfByte = [] {
    std::array<uint8_t, kLanes * kKeyBytes> keys{};
    for (size_t byte = 0; byte < keys.size(); ++byte) {
      keys[byte] = byte / kKeyBytes % kKeysInVector * 4 + byte / kKeyBytes / kKeysInVector;
    }
    return keys;
  }();
  alignas(16) static constexpr int8_t kPlaces[] = {127, 0, 1, 2,  3,  4,  5,  6,
                                                   7,   8, 9, 10, 11, 12, 13, 14};
  alignas(16) static constexpr uint8_t kFlags[kKeyBytes] = {ChunkKey::kInSlot};
  alignas(16) static constexpr uint32_t kFactors[] = {0x165667B1, 0x85EBCA77, 0xC2B2AE3D,
                                                      0x27D4EB2F};
  const ByteTag tag;
  const LaneTag lane_tag;
  const hn::RebindToSigned<ByteTag> signed_tag;
  const char* const buckets = table.bytes;
  const char* const before_text = group.text - 1;
  const uint16_t* const starts = group.starts;
  uint32_t* const slots = group.slots;
  const int discarded_bits = 32 - table.bucket_bits;
  const int bucket_size_bits = table.slot_size_bits + 1;
  for (size_t first = 0, count = group.count; first < count; first += kLanes) {
    const Bytes lengths = hn::LoadDup128(tag, group.lengths + first);
    Lanes products[4];
    HWY_UNROLL(4)
    for (size_t vector = 0; vector < 4; ++vector) {
      const size_t i = vector * kKeysInVector;
      const Bytes length = hn::TableLookupBytes(lengths, hn::Load(tag, &kKeyOfByte[i * kKeyBytes]));
      const auto inside =
          hn::Gt(hn::BitCast(signed_tag, length), hn::LoadDup128(signed_tag, kPlaces));
      const Bytes text =
          hn::Xor(LoadEach(tag, before_text, starts + first + vector), hn::Set(tag, padding));
      const Bytes keys = hn::Or(hn::IfThenElseZero(hn::RebindMask(tag, inside), text),
                                hn::LoadDup128(tag, kFlags));
      hn::Store(keys, tag, reinterpret_cast<uint8_t*>(group.keys + first + i));
      products[vector] = hn::Mul(hn::BitCast(lane_tag, keys), hn::LoadDup128(lane_tag, kFactors));
    }
    Lanes hash = FoldKeys(products, [](Lanes a, Lanes b) HWY_ATTR { return hn::Add(a, b); });
    hn::Store(hn::ShiftLeftSame(hn::ShiftRightSame(hash, discarded_bits), bucket_size_bits),
              lane_tag, slots + first);
    if (first < 2 * kLanes) continue;
    // Those of two steps back, which need no wait for the hash.
    HWY_UNROLL(16)
    for (size_t i = 0; i < kLanes; ++i) __builtin_prefetch(buckets + slots[first - 2 * kLanes + i]);
  }
}

HWY_INLINE uint64_t FirstSlotHits(const char* table, const Group& group, size_t first,
                                  size_t count) {
  alignas(16) static constexpr uint32_t kIgnored[4] = {ChunkKey::kCountBits};
  const LaneTag tag;
  uint64_t bits = 0;
  for (size_t done = 0; done < count; done += kLanes) {
    Lanes differences[4];
    HWY_UNROLL(4)
    for (size_t vector = 0; vector < 4; ++vector) {
      const size_t i = first + done + vector * kKeysInVector;
      const Lanes held =
          hn::BitCast(tag, LoadEach(ByteTag(), table, group.slots + first + done + vector));
      differences[vector] =
          hn::Xor(hn::AndNot(hn::LoadDup128(tag, kIgnored), held),
                  hn::Load(tag, reinterpret_cast<const uint32_t*>(group.keys + i)));
    }
    const Lanes any = FoldKeys(differences, [](Lanes a, Lanes b) HWY_ATTR { return hn::Or(a, b); });
    bits |= BitsOf(tag, hn::Eq(any, hn::Zero(tag))) << done;
  }
  return bits;
}

#endif

HWY_INLINE void FindSlots(const SlotTable& table, const Group& group, size_t first_chunk,
                          Probes& probes) {
  const char* const bytes = table.bytes;
  uint64_t missed_bits[Probes::kGroup / 64];
  for (size_t first = 0; first < group.count; first += 64) {
    const size_t count = HWY_MIN(group.count - first, 64);
    missed_bits[first / 64] =
        ~FirstSlotHits(bytes, group, first, count) & ~uint64_t{0} >> (64 - count);
  }
  uint16_t missed[Probes::kGroup + 8];
  uint16_t* const missed_end = ListBits({missed_bits, (group.count + 63) / 64}, missed);

  const uint32_t slot_size = 1 << table.slot_size_bits;
  uint32_t* const slots = group.slots;
  Probes::Unfound* unfound = probes.unfound + probes.unfound_count;
  uint32_t last_hit = 0;
  for (const size_t i : std::span(missed, missed_end)) {
    const uint32_t bucket = slots[i];
    const ChunkKey& key = group.keys[Group::PlaceOfKey(i)];
    const uint32_t hit = -uint32_t{KeyAt(bytes + bucket + slot_size).Matches(key)};
    slots[i] = bucket + (slot_size & hit);
    last_hit ^= (last_hit ^ bucket) & hit;
    unfound->key = key;
    unfound->chunk = first_chunk + i;
    unfound += ~hit & 1;
  }
  probes.unfound_count = unfound - probes.unfound;
  probes.second_slot_hits[probes.second_slot_hit_count] = last_hit;
  probes.second_slot_hit_count += last_hit != 0;
}

void Probe(const Window& window, size_t chunks, uint8_t padding, const SlotTable& table,
           Probes& probes) {
  probes.unfound_count = 0;
  probes.second_slot_hit_count = 0;
  Group group;
  group.text = window.margin + Window::kMargin;
  for (size_t first = 0; first < chunks; first += Probes::kGroup) {
    group.starts = window.starts + first;
    group.slots = probes.slots + first;
    group.count = HWY_MIN(chunks - first, Probes::kGroup);
    MeasureChunks(group);
    MakeShortKeys(padding, table, group);
    MakeLongKeys(padding, table, group);
    FindSlots(table, group, first, probes);
  }
}

}  // namespace
}  // namespace textmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill {

HWY_EXPORT(Probe);

void tokenize::ProbeCache(const Window& window, size_t chunks, uint8_t padding,
                          const SlotTable& table, Probes& probes) {
  HWY_DYNAMIC_DISPATCH(Probe)(window, chunks, padding, table, probes);
}

}  // namespace textmill
#endif  // HWY_ONCE
