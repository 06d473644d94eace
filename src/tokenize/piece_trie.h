#ifndef TEXTMILL_SRC_TOKENIZE_PIECE_TRIE_H_
#define TEXTMILL_SRC_TOKENIZE_PIECE_TRIE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "textmill/buffer.h"
#include "unicode/utf8_codec.h"

namespace textmill::tokenize {

// A trie over code points, in one hash table. A node's slot follows from the hash of its prefix
// alone, so the loads of one walk do not wait for each other, and building needs no sorting.
class PieceTrie {
 public:
  static constexpr int32_t kNoPiece = -1;

  struct Entry {
    std::string_view text;  // Valid UTF-8. Of equal ones, the last counts.
    int32_t id;
  };

  struct Cursor {
    uint64_t hash = 0;
    uint32_t node = kRoot;
    uint32_t children = ~uint32_t{0};
    int32_t id = kNoPiece;
  };

  struct Prefix {
    size_t length = 0;
    int32_t id = kNoPiece;
  };

  explicit PieceTrie(std::span<const Entry> entries = {});
  // Each text's id is its index.
  static PieceTrie Of(std::span<const std::string_view> texts);

  // Moves on by `c`. False if no piece goes on that way.
  bool Step(Cursor& cursor, char32_t c) const {
    if ((cursor.children & BitOf(c)) == 0) return false;
    const uint64_t hash = Mix(cursor.hash, c);
    const size_t slot = SlotOf(hash, cursor.node, c);
    const Node& node = nodes_[slot];
    if (node.parent == kNoParent) return false;
    cursor = {hash, static_cast<uint32_t>(slot), node.children, node.id};
    return true;
  }

  // The longest piece that `text`, which is valid UTF-8, starts with.
  Prefix Longest(std::string_view text) const {
    Prefix longest;
    Cursor cursor;
    for (const char* at = text.data(); at < text.data() + text.size();) {
      if (!Step(cursor, DecodeUtf8(at))) break;
      if (cursor.id != kNoPiece) longest = {static_cast<size_t>(at - text.data()), cursor.id};
    }
    return longest;
  }

 private:
  static constexpr uint32_t kNoParent = ~uint32_t{0};
  static constexpr uint32_t kRoot = kNoParent - 1;

  struct Node {
    uint32_t parent = kNoParent;
    char32_t c = 0;
    int32_t id = kNoPiece;
    uint32_t children = 0;  // A filter, which saves most look-ups that would fail.
  };

  static uint32_t BitOf(char32_t c) { return uint32_t{1} << (c % 32); }
  static uint64_t Mix(uint64_t hash, char32_t c) { return (hash + c + 1) * 0x9E3779B97F4A7C15; }

  // The slot of the node, or the empty one that it would take.
  size_t SlotOf(uint64_t hash, uint32_t parent, char32_t c) const {
    for (size_t slot = hash >> shift_;; slot = (slot + 1) & (nodes_.size() - 1)) {
      const Node& node = nodes_[slot];
      if ((node.parent == parent && node.c == c) || node.parent == kNoParent) return slot;
    }
  }

  bool Fill(std::span<const Entry> entries, size_t slots);

  Buffer<Node> nodes_;
  int shift_ = 0;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_PIECE_TRIE_H_
