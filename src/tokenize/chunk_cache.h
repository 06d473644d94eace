// The tokens of the chunks that one worker has seen, in a fixed amount of memory.
#ifndef TEXTMILL_SRC_TOKENIZE_CHUNK_CACHE_H_
#define TEXTMILL_SRC_TOKENIZE_CHUNK_CACHE_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace textmill::tokenize {

static_assert(std::endian::native == std::endian::little);

// Zeroed memory, on huge pages if it is large enough: a cache is read all over.
class CacheMemory {
 public:
  CacheMemory(size_t bytes, size_t zeroed_bytes);
  CacheMemory(const CacheMemory&) = delete;
  ~CacheMemory();

  char* data() const { return data_; }

 private:
  size_t alignment_;
  char* data_;
};

// A chunk's first 15 bytes and its length, as two words whose three lowest spare bits are zero.
struct ChunkKey {
  static constexpr size_t kLongest = 15;

  uint64_t low;
  uint64_t high;

  // Reads 15 bytes whatever the length. A longer chunk gets a key that is never stored.
  static ChunkKey Of(const char* bytes, size_t length) {
    static constexpr auto kMasks = [] {
      std::array<std::array<uint64_t, 2>, kLongest + 2> masks{};
      for (size_t size = 0; size < masks.size(); ++size) {
        for (size_t byte = 0; byte < std::min(size, kLongest); ++byte) {
          masks[size][byte / 8] |= uint64_t{0xFF} << 8 * (byte < 8 ? byte : byte - 7);
        }
      }
      return masks;
    }();
    length = std::min(length, kLongest + 1);
    ChunkKey key;
    std::memcpy(&key.low, bytes, 8);
    std::memcpy(&key.high, bytes + 7, 8);
    return {key.low & kMasks[length][0], (key.high & kMasks[length][1]) | length << 3};
  }

  uint64_t Hash() const { return (low + high * 0xD6E8FEB86659FD93) * 0x9E3779B97F4A7C15; }
};

// Short chunks of few tokens sit in slots, two to a bucket. The others spill into an arena, which
// is emptied when it is full. A Cell is one token.
template <class Cell>
class ChunkCache {
 public:
  static constexpr size_t kSlotCells = sizeof(Cell) == 4 ? 4 : 6;
  static constexpr size_t kLongestChunk = 96;  // Longer ones seldom come again.
  static constexpr size_t kMostCells = 255;

  struct Slot {
    uint64_t low;
    uint64_t high_and_count;
    Cell cells[kSlotCells];

    // Less than 8, and the count of cells, if the slot holds `key`.
    uint64_t Compare(const ChunkKey& key) const {
      return low == key.low ? high_and_count ^ key.high : ~uint64_t{0};
    }
  };

  explicit ChunkCache(int bucket_bits)
      : shift_(64 - bucket_bits),
        slot_bytes_(sizeof(Slot) << (bucket_bits + 1)),
        index_size_(size_t{2} << bucket_bits),
        arena_size_(size_t{56} << bucket_bits),
        memory_(slot_bytes_ + index_size_ * sizeof(uint32_t) + arena_size_,
                slot_bytes_ + index_size_ * sizeof(uint32_t)) {}

  // A function from a key to its bucket, which a loop can keep in registers.
  auto BucketFinder() const {
    return [slots = reinterpret_cast<Slot*>(memory_.data()), shift = shift_](const ChunkKey& key) {
      return slots + 2 * (key.Hash() >> shift);
    };
  }

  // `chunk` must have 16 readable bytes after it, here and below.
  std::optional<std::span<const Cell>> FindSpilled(std::string_view chunk) const {
    if (chunk.size() > kLongestChunk) return std::nullopt;
    const uint64_t hash = SpillHash(chunk);
    const uint32_t* const bucket = IndexBucket(hash);
    for (const uint32_t entry : {bucket[0], bucket[1]}) {
      if (entry >> kOffsetBits != TagOf(hash)) continue;
      const char* record = arena() + (entry & kOffsetMask) * sizeof(Cell);
      if (std::string_view(record + 2, static_cast<uint8_t>(record[0])) != chunk) continue;
      return std::span(reinterpret_cast<const Cell*>(record + HeadBytes(chunk)),
                       static_cast<uint8_t>(record[1]));
    }
    return std::nullopt;
  }

  void Insert(std::string_view chunk, std::span<const Cell> cells) {
    if (chunk.size() <= ChunkKey::kLongest && cells.size() <= kSlotCells) {
      // The first to come is likely the commoner, so it keeps the first slot.
      const ChunkKey key = ChunkKey::Of(chunk.data(), chunk.size());
      Slot* slot = BucketFinder()(key);
      if (slot->high_and_count != 0 && ++inserts_ % kInsertsPerPromotion != 0) ++slot;
      slot->low = key.low;
      slot->high_and_count = key.high | cells.size();
      std::ranges::copy(cells, slot->cells);
    } else if (chunk.size() <= kLongestChunk && cells.size() <= kMostCells) {
      Spill(chunk, cells);
    }
  }

 private:
  static constexpr int kOffsetBits = 20;
  static constexpr uint32_t kOffsetMask = (uint32_t{1} << kOffsetBits) - 1;
  // Now and then the first slot is taken too, so that it follows the text as that changes.
  static constexpr uint32_t kInsertsPerPromotion = 32;

  static uint64_t SpillHash(std::string_view chunk) {
    uint64_t hash = 0;
    for (size_t at = 0; at < chunk.size(); at += ChunkKey::kLongest) {
      hash = std::rotl(hash, 29) ^ ChunkKey::Of(&chunk[at], chunk.size() - at).Hash();
    }
    return (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
  }
  static uint32_t TagOf(uint64_t hash) { return static_cast<uint32_t>(hash) >> kOffsetBits | 1; }
  // A record is the chunk's length, its count of cells, its bytes, and then the aligned cells.
  static size_t HeadBytes(std::string_view chunk) {
    return (2 + chunk.size() + sizeof(Cell) - 1) / sizeof(Cell) * sizeof(Cell);
  }

  uint32_t* index() const { return reinterpret_cast<uint32_t*>(memory_.data() + slot_bytes_); }
  uint32_t* IndexBucket(uint64_t hash) const { return index() + 2 * (hash >> shift_); }
  char* arena() const { return reinterpret_cast<char*>(index() + index_size_); }

  void Spill(std::string_view chunk, std::span<const Cell> cells) {
    const size_t size = HeadBytes(chunk) + cells.size_bytes();
    if (arena_used_ + size > arena_size_) {
      std::fill_n(index(), index_size_, 0);
      arena_used_ = 0;
    }
    char* record = arena() + arena_used_;
    record[0] = static_cast<char>(chunk.size());
    record[1] = static_cast<char>(cells.size());
    std::ranges::copy(chunk, record + 2);
    std::ranges::copy(cells, reinterpret_cast<Cell*>(record + HeadBytes(chunk)));
    const uint64_t hash = SpillHash(chunk);
    uint32_t* const bucket = IndexBucket(hash);
    bucket[bucket[0] != 0] = TagOf(hash) << kOffsetBits | arena_used_ / sizeof(Cell);
    arena_used_ += size;
  }

  int shift_;
  size_t slot_bytes_;
  size_t index_size_;
  size_t arena_size_;
  CacheMemory memory_;
  size_t arena_used_ = 0;
  uint32_t inserts_ = 0;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_CHUNK_CACHE_H_
