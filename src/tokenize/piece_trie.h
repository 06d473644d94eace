#ifndef TEXTMILL_SRC_TOKENIZE_PIECE_TRIE_H_
#define TEXTMILL_SRC_TOKENIZE_PIECE_TRIE_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "textmill/buffer.h"
#include "unicode/utf8_codec.h"

namespace textmill::tokenize {

// A double-array trie over characters, which are numbered densely. Nodes lie in depth-first order,
// so the rare end of a piece is in one cache line.
class PieceTrie {
 public:
  static constexpr int32_t kNoPiece = -1;
  static constexpr uint32_t kRoot = 0;
  static constexpr uint32_t kNoCode = 0;

  struct Entry {
    std::string_view text;  // Valid UTF-8. Of equal ones, the last counts.
    int32_t id;
  };

  struct Prefix {
    uint32_t length = 0;
    int32_t id = kNoPiece;
  };

  explicit PieceTrie(std::span<const Entry> entries = {});
  // Each text's id is its index.
  static PieceTrie Of(std::span<const std::string_view> texts);

  // kNoCode for a character that is in no piece.
  uint32_t CodeOf(char32_t c) const { return codes_[std::min<size_t>(c, codes_.size() - 1)]; }

  // Moves on by one character. False, leaving `node` of no use, if no piece goes on that way.
  bool Step(uint32_t& node, uint32_t code) const {
    const uint32_t parent = node;
    node = nodes_[parent].base + code;
    return nodes_[node].parent == parent;
  }

  int32_t IdAt(uint32_t node) const { return nodes_[node].id; }

  // The node that `text`, which is valid UTF-8, leads to, or else one with nothing below it.
  uint32_t NodeOf(std::string_view text) const;

  // A search for the longest piece that a text starts with. It is a step ahead of what it knows:
  // `node` is where the character before `at` leads, if `parent` is its parent.
  struct Walk {
    const char* begin;
    const char* end;
    const char* at;
    uint32_t node;
    Prefix longest;
    uint32_t parent;
  };

  // The text must be valid UTF-8, and not empty. Pieces are looked for below the node `from`.
  [[gnu::always_inline]] void Start(const char* begin, const char* end, Walk& walk,
                                    uint32_t from = kRoot) const {
    walk.begin = begin;
    walk.end = end;
    walk.longest = {};
    StepAhead(from, begin, walk);
  }

  // Returns whether to go on. Nothing here waits for memory or branches on the trie, so many walks
  // in turn go at full speed.
  [[gnu::always_inline]] bool Advance(Walk& walk) const {
    const Node& node = nodes_[walk.node];
    const size_t length = walk.at - walk.begin;
    const bool found = node.parent == walk.parent;
    const bool more = walk.at != walk.end;
    const int64_t no_piece = (node.id >> 31) | (int32_t{found} - 1);
    const auto piece = std::bit_cast<uint64_t>(Prefix{static_cast<uint32_t>(length), node.id});
    walk.longest = std::bit_cast<Prefix>(piece ^ ((piece ^ std::bit_cast<uint64_t>(walk.longest)) &
                                                  static_cast<uint64_t>(no_piece)));
    // At the end, the first character stands in for the next.
    StepAhead(walk.node, walk.begin + (length & -size_t{more}), walk);
    return found & more;
  }

  Prefix Longest(std::string_view text) const {
    if (text.empty()) return {};
    Walk walk;
    for (Start(text.data(), text.data() + text.size(), walk); Advance(walk);) {
    }
    return walk.longest;
  }

 private:
  class Builder;

  struct Node {
    uint32_t base = 0;  // Each code added to it stays in the array.
    uint32_t parent = ~uint32_t{0};
    int32_t id = kNoPiece;
  };

  [[gnu::always_inline]] void StepAhead(uint32_t from, const char* at, Walk& walk) const {
    const char32_t c = DecodeUtf8(at);
    walk.at = at;
    walk.parent = from;
    walk.node = nodes_[from].base + CodeOf(c);
    __builtin_prefetch(&nodes_[walk.node]);
  }

  std::vector<uint32_t> codes_;
  Buffer<Node> nodes_;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_PIECE_TRIE_H_
