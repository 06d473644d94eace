#include "tokenize/piece_trie.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace textmill::tokenize {

PieceTrie::PieceTrie(std::span<const Entry> entries) {
  // Real vocabularies have about two nodes a piece.
  size_t slots = std::bit_ceil(entries.size() * 4 + 64);
  while (!Fill(entries, slots)) slots *= 2;
}

PieceTrie PieceTrie::Of(std::span<const std::string_view> texts) {
  std::vector<Entry> entries;
  for (const std::string_view text : texts) {
    entries.push_back({text, static_cast<int32_t>(entries.size())});
  }
  return PieceTrie(entries);
}

bool PieceTrie::Fill(std::span<const Entry> entries, size_t slots) {
  nodes_ = Buffer<Node>(slots);
  std::ranges::fill(nodes_, Node());
  shift_ = 64 - std::countr_zero(slots);
  size_t room = slots / 8 * 5;
  for (const auto& [text, id] : entries) {
    uint64_t hash = 0;
    uint32_t parent = kRoot;
    for (const char* at = text.data(); at < text.data() + text.size();) {
      const char32_t c = DecodeUtf8(at);
      hash = Mix(hash, c);
      const size_t slot = SlotOf(hash, parent, c);
      if (nodes_[slot].parent == kNoParent) {
        if (room-- == 0) return false;
        nodes_[slot] = {parent, c};
        if (parent != kRoot) nodes_[parent].children |= BitOf(c);
      }
      parent = slot;
    }
    if (parent != kRoot) nodes_[parent].id = id;
  }
  return true;
}

}  // namespace textmill::tokenize
