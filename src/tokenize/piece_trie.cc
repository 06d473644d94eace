#include "tokenize/piece_trie.h"

#include <bit>
#include <cstring>

namespace textmill::tokenize {

class PieceTrie::Builder {
 public:
  Builder(std::span<const Entry> entries, PieceTrie& trie) : trie_(trie), nodes_(trie.nodes_) {
    NumberCharacters(entries);
    Sort(entries);
    // Starting here, no base is below zero.
    first_free_ = alphabet_;
    Reach(first_free_);
    pending_.push_back({kRoot, 0, 0, sorted_.size()});
    while (!pending_.empty()) {
      const Run run = pending_.back();
      pending_.pop_back();
      AddChildren(run);
    }
  }

 private:
  struct Sortable {
    uint64_t start;  // The first bytes, which settle most comparisons.
    const Entry* entry;
  };

  // The entries [begin, end), whose first `depth` bytes lead to `node`.
  struct Run {
    uint32_t node;
    size_t depth;
    size_t begin;
    size_t end;
  };

  void NumberCharacters(std::span<const Entry> entries) {
    std::vector<uint32_t>& codes = trie_.codes_;
    codes.resize(1);
    for (const auto& [text, id] : entries) {
      for (const char* at = text.data(); at < text.data() + text.size();) {
        const char32_t c = DecodeUtf8(at);
        if (c + 1 >= codes.size()) codes.resize(c + 2);
        codes[c] = 1;
      }
    }
    for (uint32_t& code : codes) code = code != 0 ? alphabet_++ : kNoCode;
  }

  void Sort(std::span<const Entry> entries) {
    for (const Entry& entry : entries) {
      uint64_t start = 0;
      if (entry.text.empty()) continue;
      std::memcpy(&start, entry.text.data(), std::min(entry.text.size(), sizeof(start)));
      sorted_.push_back({__builtin_bswap64(start), &entry});
    }
    std::ranges::sort(sorted_, [](const Sortable& a, const Sortable& b) {
      if (a.start != b.start) return a.start < b.start;
      const int order = a.entry->text.compare(b.entry->text);
      return order != 0 ? order < 0 : a.entry < b.entry;
    });
  }

  void AddChildren(const Run& run) {
    const size_t first_child = pending_.size();
    for (size_t index = run.begin; index < run.end; ++index) {
      const auto& [text, id] = *sorted_[index].entry;
      if (text.size() == run.depth) {
        nodes_[run.node].id = id;
        continue;
      }
      const char* at = &text[run.depth];
      const uint32_t code = trie_.CodeOf(DecodeUtf8(at));
      if (pending_.size() == first_child || pending_.back().node != code) {
        pending_.push_back({code, static_cast<size_t>(at - text.data()), index, 0});
      }
      pending_.back().end = index + 1;
    }
    // Until they are placed, the children hold their codes in `node`.
    const std::span<Run> children = std::span(pending_).subspan(first_child);
    if (children.empty()) return;
    const size_t base = FindBase(children);
    nodes_[run.node].base = base;
    for (Run& child : children) {
      child.node += base;
      nodes_[child.node].parent = run.node;
      taken_[child.node / 64] |= uint64_t{1} << child.node % 64;
    }
    while (TakenFrom(first_free_) & 1) ++first_free_;
  }

  // Tries 64 bases at a time. After many tries it leaps, so that time stays linear.
  size_t FindBase(std::span<const Run> children) {
    constexpr size_t kPatience = 32;
    size_t base = first_free_ - children[0].node;
    for (size_t tries = 1;; ++tries) {
      Reach(base + 64);
      uint64_t blocked = 0;
      for (size_t i = 0; i < children.size() && blocked != ~uint64_t{0}; ++i) {
        blocked |= TakenFrom(base + children[i].node);
      }
      if (blocked != ~uint64_t{0}) return base + std::countr_one(blocked);
      base += tries < kPatience ? 64 : tries * 64;
    }
  }

  uint64_t TakenFrom(size_t slot) const {
    const size_t shift = slot % 64;
    return taken_[slot / 64] >> shift | taken_[slot / 64 + 1] << 1 << (63 - shift);
  }

  // Makes room for any children of `base`.
  void Reach(size_t base) {
    while (nodes_.size() <= base + alphabet_) nodes_.push_back({});
    if (taken_.size() < nodes_.size() / 64 + 2) taken_.resize(nodes_.size() / 32 + 4);
  }

  PieceTrie& trie_;
  Buffer<Node>& nodes_;
  uint32_t alphabet_ = kNoCode + 1;
  size_t first_free_ = 0;
  std::vector<Sortable> sorted_;
  std::vector<Run> pending_;
  std::vector<uint64_t> taken_;
};

PieceTrie::PieceTrie(std::span<const Entry> entries) { const Builder builder(entries, *this); }

PieceTrie PieceTrie::Of(std::span<const std::string_view> texts) {
  std::vector<Entry> entries;
  for (const std::string_view text : texts) {
    entries.push_back({text, static_cast<int32_t>(entries.size())});
  }
  return PieceTrie(entries);
}

}  // namespace textmill::tokenize
