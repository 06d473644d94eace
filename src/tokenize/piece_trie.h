#ifndef TEXTMILL_SRC_TOKENIZE_PIECE_TRIE_H_
#define TEXTMILL_SRC_TOKENIZE_PIECE_TRIE_H_

#include <algorithm>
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
    size_t length = 0;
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

  // The longest piece that `text`, which is valid UTF-8, starts with.
  Prefix Longest(std::string_view text) const {
    const char* end = text.data();
    int32_t id = kNoPiece;
    uint32_t node = kRoot;
    for (const char* at = end; at < text.data() + text.size();) {
      if (!Step(node, CodeOf(DecodeUtf8(at)))) break;
      // Without a branch, which could not be predicted.
      const ptrdiff_t no_piece = IdAt(node) >> 31;
      end = at + ((end - at) & no_piece);
      id = (id & static_cast<int32_t>(no_piece)) | (IdAt(node) & ~static_cast<int32_t>(no_piece));
    }
    return {static_cast<size_t>(end - text.data()), id};
  }

 private:
  class Builder;

  struct Node {
    uint32_t base = 0;  // Each code added to it stays in the array.
    uint32_t parent = ~uint32_t{0};
    int32_t id = kNoPiece;
  };

  std::vector<uint32_t> codes_;
  Buffer<Node> nodes_;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_PIECE_TRIE_H_
