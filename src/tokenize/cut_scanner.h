// The SIMD loops of the tokenizer.
#ifndef TEXTMILL_SRC_TOKENIZE_CUT_SCANNER_H_
#define TEXTMILL_SRC_TOKENIZE_CUT_SCANNER_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tokenize/cut_rules.h"

namespace textmill::tokenize {

// A set of ASCII bytes, with all others or with none of them.
struct ByteSet {
  std::array<uint8_t, 16> rows{};  // By low half; bit h is the byte with high half h.
  bool beyond_ascii = false;

  static ByteSet Everything() {
    ByteSet set{.beyond_ascii = true};
    set.rows.fill(0xFF);
    return set;
  }
  void Add(char c) {
    const auto byte = static_cast<uint8_t>(c);
    beyond_ascii |= byte >= 0x80;
    rows[byte & 15] |= static_cast<uint8_t>(1 << (byte >> 4));
  }
  bool Has(char c) const {
    const auto byte = static_cast<uint8_t>(c);
    return byte >= 0x80 ? beyond_ascii : (rows[byte & 15] >> (byte >> 4) & 1) != 0;
  }
};

// The offset of the first byte in `first` that is followed by one in `second` or by nothing, or
// text.size().
size_t FindBytePair(std::string_view text, const ByteSet& first, const ByteSet& second);

// UTF-8 has no byte from this one up. In a window they mark where a text starts.
inline constexpr uint8_t kLowestMarker = 0xFC;

// Text from many rows, copied end to end, and its chunks.
struct Window {
  static constexpr size_t kCapacity = 8192;
  static constexpr size_t kBlocks = kCapacity / 64 + 1;
  static constexpr size_t kSlack = 192;  // Loops read and write whole blocks.
  static constexpr size_t kMargin = 64;  // Loops look at the bytes before a chunk.

  alignas(64) char margin[kMargin];
  char bytes[kCapacity + kSlack];
  size_t size = 0;
  // Addresses in the text that comes next, which the scan fetches meanwhile. They are never read.
  uintptr_t upcoming[kBlocks + 8];

  // Chunk i is bytes [starts[i], starts[i + 1]).
  uint16_t starts[kCapacity + kSlack];
  size_t chunks = 0;
  uint64_t start_bits[kBlocks + 1];
  uint16_t chunks_before_block[kBlocks];

  size_t ChunksBefore(size_t offset) const {
    const uint64_t earlier = (uint64_t{1} << offset % 64) - 1;
    return chunks_before_block[offset / 64] + std::popcount(start_bits[offset / 64] & earlier);
  }
};

class CutScanner {
 public:
  explicit CutScanner(const CutRules& rules = {});

  // Finds the chunks. The byte after the window's text must be set: it is looked at. With
  // `keep_words`, a seam is cut only between two letters, where no word can start.
  void Scan(Window& window, bool keep_words) const;

  CutRules rules;
  ByteSet spaces;
  ByteSet punctuation;
  ByteSet open_to_letters;  // Punctuation whose seam with every ASCII letter is open.
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_CUT_SCANNER_H_
