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
#include "tokenize/chunk_keys.h"

namespace textmill::tokenize {

// Two slots to a bucket. A slot holds a short chunk's few tokens itself; for any other it points
// into a ring of records, in which new ones overwrite the oldest. A Cell is one token.
template <class Cell>
class ChunkCache {
 public:
  static constexpr size_t kSlotCells = 4;
  static constexpr size_t kLongestChunk = 96;  // Longer ones seldom come again.

  struct alignas(8 * sizeof(Cell)) Slot {
    // The key, with 1 + the count of cells in its zero byte, or 1 + kInRing.
    uint64_t low;
    uint64_t high;
    Cell cells[kSlotCells];

    // The count of cells, kInRing, or more than both if the slot has another key.
    uint64_t Compare(const ChunkKey& key) const {
      return high == key.high ? (low ^ key.low) - 1 : ~uint64_t{0};
    }
  };
  static constexpr int kBucketSizeBits = std::countr_zero(2 * sizeof(Slot));

  explicit ChunkCache(int bucket_bits)
      : bucket_bits_(bucket_bits),
        slots_(size_t{2} << bucket_bits),
        ring_(slots_.size() * sizeof(Slot) / 2) {
    std::ranges::fill(slots_, Slot{});
  }

  int bucket_bits() const { return bucket_bits_; }
  char* buckets() { return reinterpret_cast<char*>(slots_.data()); }

  std::optional<std::span<const Cell>> Find(const Slot* bucket, const ChunkKey& key,
                                            std::string_view chunk) const {
    const Slot& slot = bucket[bucket[0].Compare(key) > kInRing];
    const uint64_t found = slot.Compare(key);
    if (found > kInRing) return std::nullopt;
    if (found != kInRing) return std::span(slot.cells, found);
    const uint64_t position = PositionIn(slot);
    if (ring_end_ - position > ring_.size()) return std::nullopt;
    const char* record = &ring_[OffsetOf(position)];
    if (std::string_view(record + 2, static_cast<uint8_t>(record[0])) != chunk) return std::nullopt;
    return std::span(reinterpret_cast<const Cell*>(record + HeadBytes(chunk)),
                     static_cast<uint8_t>(record[1]));
  }

  // Harmless if the slots point at nothing.
  void PrefetchRecords(const Slot* bucket) const {
    __builtin_prefetch(&ring_[OffsetOf(PositionIn(bucket[0]))]);
    __builtin_prefetch(&ring_[OffsetOf(PositionIn(bucket[1]))]);
  }

  // A slot's spare cells get `filler`.
  void Insert(Slot* bucket, const ChunkKey& key, std::string_view chunk,
              std::span<const Cell> cells, Cell filler) {
    if (chunk.size() > kLongestChunk || cells.size() > UINT8_MAX) return;
    // The first to come is likely the commoner, so it keeps the first slot.
    const bool keep_first = bucket[0].low != 0 && bucket[0].Compare(key) != kInRing &&
                            ++inserts_ % kInsertsPerPromotion != 0;
    Slot& slot = bucket[keep_first];
    const bool fits = !key.is_long() && cells.size() <= kSlotCells;
    slot.low = key.low | (1 + (fits ? cells.size() : kInRing));
    slot.high = key.high;
    if (fits) {
      std::ranges::fill(slot.cells, filler);
      std::ranges::copy(cells, slot.cells);
    } else {
      const uint64_t position = AddRecord(chunk, cells);
      std::memcpy(slot.cells, &position, sizeof(position));
    }
  }

 private:
  static constexpr size_t kInRing = 7;
  // Now and then the first slot is taken too, so that it follows the text as that changes.
  static constexpr uint32_t kInsertsPerPromotion = 8;

  // A record is the chunk's length, its count of cells, its bytes, and then the aligned cells.
  static size_t HeadBytes(std::string_view chunk) {
    return (2 + chunk.size() + sizeof(Cell) - 1) / sizeof(Cell) * sizeof(Cell);
  }
  static uint64_t PositionIn(const Slot& slot) {
    uint64_t position = 0;
    std::memcpy(&position, slot.cells, sizeof(position));
    return position;
  }

  size_t OffsetOf(uint64_t position) const { return position & (ring_.size() - 1); }

  uint64_t AddRecord(std::string_view chunk, std::span<const Cell> cells) {
    const size_t size = HeadBytes(chunk) + cells.size_bytes();
    const size_t room = ring_.size() - OffsetOf(ring_end_);
    const uint64_t position = ring_end_ + (size > room ? room : 0);
    ring_end_ = position + size;
    char* record = &ring_[OffsetOf(position)];
    record[0] = static_cast<char>(chunk.size());
    record[1] = static_cast<char>(cells.size());
    std::ranges::copy(chunk, record + 2);
    std::ranges::copy(cells, reinterpret_cast<Cell*>(record + HeadBytes(chunk)));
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
