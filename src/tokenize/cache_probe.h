// Looks up all the chunks of a window in the cache, with SIMD and without a branch on the outcome.
#ifndef TEXTMILL_SRC_TOKENIZE_CACHE_PROBE_H_
#define TEXTMILL_SRC_TOKENIZE_CACHE_PROBE_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "tokenize/cut_scanner.h"

namespace textmill::tokenize {

static_assert(std::endian::native == std::endian::little);

// A byte of flags, and then a short chunk's bytes, each XORed with a padding byte and followed by
// zeros. A longer chunk gets kLong and a hash of its bytes, which may be another's too. Each slot
// of the cache starts with a key.
struct alignas(16) ChunkKey {
  static constexpr uint64_t kCountBits = 0x07;  // In a slot, how many cells it holds.
  static constexpr uint64_t kInSlot = 0x08;     // Every key that is looked up has this.
  static constexpr uint64_t kInRing = 0x10;     // In a slot, instead of kInSlot.
  static constexpr uint64_t kLong = 0x80;

  uint64_t low;
  uint64_t high;

  bool Matches(const ChunkKey& wanted) const {
    return (((low & ~kCountBits) ^ wanted.low) | (high ^ wanted.high)) == 0;
  }
};

// The cache's buckets, of two slots each.
struct SlotTable {
  const char* bytes;
  int bucket_bits;
  int slot_size_bits;
};

struct Probes {
  // A chunk whose cells are in no slot. The fields after the first two are the engine's.
  struct Unfound {
    ChunkKey key;
    uint16_t chunk;
    uint16_t twin;  // The first of the unfound with the same text.
    uint32_t count;
    const void* cells;
  };

  static constexpr size_t kGroup = 256;

  // For each chunk, the offset of its slot or else of its bucket.
  alignas(64) uint32_t slots[Window::kCapacity + 64];
  Unfound unfound[Window::kCapacity + 1];
  size_t unfound_count = 0;
  // The offsets of a sample of the buckets in which the second slot was found.
  uint32_t second_slot_hits[Window::kCapacity / kGroup + 1];
  size_t second_slot_hit_count = 0;
};

// Looks up the first `chunks`. Those that differ only in how often `padding` ends them share a key.
void ProbeCache(const Window& window, size_t chunks, uint8_t padding, const SlotTable& table,
                Probes& probes);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_CACHE_PROBE_H_
