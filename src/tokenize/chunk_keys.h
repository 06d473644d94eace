#ifndef TEXTMILL_SRC_TOKENIZE_CHUNK_KEYS_H_
#define TEXTMILL_SRC_TOKENIZE_CHUNK_KEYS_H_

#include <bit>
#include <cstddef>
#include <cstdint>

#include "tokenize/cut_scanner.h"

namespace textmill::tokenize {

static_assert(std::endian::native == std::endian::little);

// A zero byte, and then a short chunk's bytes, each XORed with a padding byte and followed by
// zeros. A longer chunk gets kLongMark and a hash of its bytes, which may be another's too.
struct alignas(16) ChunkKey {
  static constexpr size_t kLongest = 15;
  static constexpr uint64_t kLongMark = 0x80;

  uint64_t low;
  uint64_t high;

  bool is_long() const { return (low & kLongMark) != 0; }
};

// The keys of a run of chunks, and where each is looked up.
struct KeyGroup {
  static constexpr size_t kChunks = 256;
  static constexpr size_t kSlack = 64;

  alignas(64) ChunkKey keys[kChunks + kSlack];
  alignas(64) uint32_t buckets[kChunks + kSlack];  // Byte offsets.
};

struct KeySettings {
  // Chunks that differ only in how often this ends them share a key.
  uint8_t padding;
  int bucket_bits;
  int bucket_size_bits;
};

// Fills `group` for `count` chunks from `first` on.
void MakeKeys(const Window& window, size_t first, size_t count, const KeySettings& settings,
              KeyGroup& group);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_CHUNK_KEYS_H_
