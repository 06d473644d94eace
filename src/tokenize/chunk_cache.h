// The tokens of the chunks that one worker has seen, in a fixed amount of memory.
#ifndef TEXTMILL_SRC_TOKENIZE_CHUNK_CACHE_H_
#define TEXTMILL_SRC_TOKENIZE_CHUNK_CACHE_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "textmill/buffer.h"
#include "tokenize/cache_probe.h"

namespace textmill::tokenize {

// Two slots to a bucket, which is named by its offset. A slot holds a short chunk's few tokens
// itself; for any other it points into a ring of records, in which new ones overwrite the oldest.
// A Cell is one token.
template <class Cell>
class ChunkCache {
 public:
  static constexpr size_t kSlotCells = 4;
  // Records are copied in steps of this many bytes, so as many must be readable after any source.
  static constexpr size_t kStep = 32;
  static constexpr size_t kSpareCells = kStep / sizeof(Cell);
  static constexpr size_t kLongestChunk = 96;  // Longer ones seldom come again.

  struct alignas(8 * sizeof(Cell)) Slot {
    ChunkKey key;
    Cell cells[kSlotCells];

    size_t count() const { return key.low & ChunkKey::kCountBits; }
  };

  explicit ChunkCache(int bucket_bits)
      : bucket_bits_(bucket_bits),
        slots_(size_t{2} << bucket_bits),
        ring_(slots_.size() * sizeof(Slot) / 2) {
    std::ranges::fill(slots_, Slot{});
  }

  ChunkCache(const ChunkCache& other)
      : bucket_bits_(other.bucket_bits_),
        ring_(other.ring_.size()),
        ring_end_(other.ring_end_),
        inserts_(other.inserts_) {
    slots_.append(other.slots_);
    std::copy_n(other.ring_.data(), std::min<uint64_t>(ring_end_, ring_.size()), ring_.data());
  }

  SlotTable table() const {
    return {reinterpret_cast<const char*>(slots_.data()), bucket_bits_,
            std::countr_zero(sizeof(Slot))};
  }

  // kSpareCells more may be read after the record's.
  std::optional<std::span<const Cell>> FindRecord(uint32_t bucket, const ChunkKey& key,
                                                  std::string_view chunk) const {
    const Slot* const slots = &slots_[bucket / sizeof(Slot)];
    const Slot& slot = slots[!slots[0].key.Matches(RingKey(key))];
    if (!slot.key.Matches(RingKey(key))) return std::nullopt;
    const uint64_t position = PositionIn(slot);
    if (ring_end_ + kStep - position > ring_.size()) return std::nullopt;
    const char* record = &ring_[OffsetOf(position)];
    const std::string_view held(record + 2, static_cast<uint8_t>(record[0]));
    if ((key.low & ChunkKey::kLong) != 0 && held != chunk) return std::nullopt;
    return std::span(reinterpret_cast<const Cell*>(record + HeadBytes(held)),
                     static_cast<uint8_t>(record[1]));
  }

  // Harmless if the slots point at nothing.
  void PrefetchRecords(uint32_t bucket) const {
    const Slot* const slots = &slots_[bucket / sizeof(Slot)];
    __builtin_prefetch(&ring_[OffsetOf(PositionIn(slots[0]))]);
    __builtin_prefetch(&ring_[OffsetOf(PositionIn(slots[1]))]);
  }

  // A slot's spare cells get `filler`.
  void Insert(uint32_t bucket, const ChunkKey& key, std::string_view chunk,
              std::span<const Cell> cells, Cell filler) {
    if (chunk.size() > kLongestChunk || cells.size() > UINT8_MAX) return;
    Slot* const slots = &slots_[bucket / sizeof(Slot)];
    // The first to come is likely the commoner, so it keeps the first slot.
    bool keep_first = slots[0].key.low != 0 && !slots[0].key.Matches(RingKey(key));
    if (++inserts_ % kInsertsPerPromotion == 0 && keep_first) {
      slots[1] = slots[0];
      keep_first = false;
    }
    Slot& slot = slots[keep_first];
    if ((key.low & ChunkKey::kLong) == 0 && cells.size() <= kSlotCells) {
      slot.key = {key.low | cells.size(), key.high};
      for (size_t i = 0; i < kSlotCells; ++i) {
        slot.cells[i] = filler ^ ((filler ^ cells.data()[i]) & -Cell{i < cells.size()});
      }
    } else {
      slot.key = RingKey(key);
      const uint64_t position = AddRecord(chunk, cells);
      std::memcpy(slot.cells, &position, sizeof(position));
    }
  }

  // The first slot is found sooner, and kept longer.
  void SwapSlots(uint32_t bucket) {
    Slot* const slots = &slots_[bucket / sizeof(Slot)];
    std::swap(slots[0], slots[1]);
  }

 private:
  // Now and then the first slot is taken too, so that it follows the text as that changes.
  static constexpr uint32_t kInsertsPerPromotion = 16;

  static ChunkKey RingKey(const ChunkKey& key) {
    return {key.low ^ ChunkKey::kInSlot ^ ChunkKey::kInRing, key.high};
  }
  // A record is the chunk's length, its count of cells, its bytes, and then the aligned cells.
  static size_t HeadBytes(std::string_view chunk) {
    return (2 + chunk.size() + sizeof(Cell) - 1) / sizeof(Cell) * sizeof(Cell);
  }
  static uint64_t PositionIn(const Slot& slot) {
    uint64_t position = 0;
    std::memcpy(&position, slot.cells, sizeof(position));
    return position;
  }

  static void CopyInSteps(const void* from, size_t size, char* to) {
    size_t copied = 0;
    do {
      std::memcpy(to + copied, static_cast<const char*>(from) + copied, kStep);
    } while ((copied += kStep) < size);
  }

  size_t OffsetOf(uint64_t position) const { return position & (ring_.size() - 1); }

  uint64_t AddRecord(std::string_view chunk, std::span<const Cell> cells) {
    const size_t size = HeadBytes(chunk) + cells.size_bytes();
    const size_t room = ring_.size() - OffsetOf(ring_end_);
    const uint64_t position = ring_end_ + (size + kStep > room ? room : 0);
    ring_end_ = position + size;
    char* record = &ring_[OffsetOf(position)];
    record[0] = static_cast<char>(chunk.size());
    record[1] = static_cast<char>(cells.size());
    CopyInSteps(chunk.data(), chunk.size(), record + 2);
    CopyInSteps(cells.data(), cells.size_bytes(), record + HeadBytes(chunk));
    return position;
  }

  int bucket_bits_;
  Buffer<Slot> slots_;
  Buffer<char> ring_;
  uint64_t ring_end_ = 0;  // Positions count all the bytes that were ever written.
  uint32_t inserts_ = 0;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_CHUNK_CACHE_H_
