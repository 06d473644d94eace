#include "tokenize/piece_trie.h"

#include <bit>
#include <utility>

namespace textmill::tokenize {

// Works down from the root, and at each node deals out the entries below it by their next
// character. Nothing is sorted or compared, so time is linear in the characters.
class PieceTrie::Builder {
 public:
  Builder(std::span<const Entry> entries, PieceTrie& trie) : trie_(trie), nodes_(trie.nodes_) {
    Spell(entries);
    for (uint32_t& code : trie_.codes_) code = code != 0 ? alphabet_++ : kNoCode;
    next_codes_.resize(count_);
    counts_.resize(alphabet_);
    children_.resize(alphabet_ + 1);
    // Starting here, no base is below zero.
    first_free_ = alphabet_;
    nodes_.reserve(characters_.size() / 2);
    Reach(first_free_);
    if (count_ != 0) pending_.push_back({kRoot, 0, count_});
    while (!pending_.empty()) {
      const Run run = pending_.back();
      pending_.resize(pending_.size() - 1);
      run.size == 1 ? AddTail(run.node, cursors_[run.begin]) : AddChildren(run);
    }
  }

 private:
  // The cursors of the entries that have come as far as `node`.
  struct Run {
    uint32_t node;
    uint32_t begin;
    uint32_t size;
  };

  // Also marks the characters that need a code.
  void Spell(std::span<const Entry> entries) {
    size_t bytes = 0;
    for (const Entry& entry : entries) bytes += entry.text.size();
    characters_.resize(bytes + entries.size());
    cursors_.resize(2 * entries.size());
    std::vector<uint32_t>& codes = trie_.codes_;
    codes.resize(1);
    char32_t* out = characters_.data();
    for (const auto [text, id] : entries) {
      if (text.empty()) continue;
      cursors_[count_++] = out - characters_.data();
      for (const char* at = text.data(); at < text.data() + text.size();) {
        const char32_t c = *out++ = DecodeUtf8(at);
        if (c + 1 >= codes.size()) codes.resize(c + 2);
        codes[c] = 1;
      }
      *out++ = ~id;
    }
    characters_.resize(out - characters_.data());
  }

  uint32_t CodeAt(uint32_t cursor) const { return trie_.CodeOf(characters_[cursor]); }
  int32_t IdAt(uint32_t cursor) const { return static_cast<int32_t>(~characters_[cursor]); }

  // The rest of an entry that shares it with no other.
  void AddTail(uint32_t node, uint32_t cursor) {
    for (; CodeAt(cursor) != kNoCode; ++cursor) node = AddOnlyChild(node, CodeAt(cursor));
    nodes_[node].id = IdAt(cursor);
  }

  uint32_t AddOnlyChild(uint32_t node, uint32_t code) {
    const uint32_t child = first_free_;
    nodes_[node].base = child - code;
    Take(child, node);
    FindFirstFree();
    return child;
  }

  void AddChildren(const Run& run) {
    const std::span<uint32_t> cursors(&cursors_[run.begin], run.size);
    uint32_t* const counts = counts_.data();
    uint32_t* end = children_.data();
    // A loop of its own, so that its cache misses overlap.
    const std::span<uint32_t> codes(next_codes_.data(), run.size);
    std::ranges::transform(cursors, codes.begin(), [&](uint32_t cursor) { return CodeAt(cursor); });
    for (const uint32_t code : codes) {
      *end = code;
      end += (counts[code]++ == 0) & (code != kNoCode);
    }
    const std::span<const uint32_t> children(children_.data(), end);
    const bool ends_here = counts[kNoCode] != 0;
    if (children.size() == 1 && !ends_here) {
      for (uint32_t& cursor : cursors) ++cursor;
      counts[children[0]] = 0;
      return pending_.push_back({AddOnlyChild(run.node, children[0]), run.begin, run.size});
    }

    // Each count becomes the place of its group, in the other half of cursors_.
    const uint32_t base = children.empty() ? 0 : FindBase(children);
    nodes_[run.node].base = base;
    uint32_t place = run.begin < count_ ? run.begin + count_ : run.begin - count_;
    for (const uint32_t code : children) {
      Take(base + code, run.node);
      pending_.push_back({base + code, place, counts[code]});
      place += std::exchange(counts[code], place);
    }
    FindFirstFree();
    counts[kNoCode] = place;
    for (size_t i = 0; i < run.size; ++i) cursors_[counts[codes[i]]++] = cursors[i] + 1;
    if (ends_here) nodes_[run.node].id = IdAt(cursors_[counts[kNoCode] - 1] - 1);
    counts[kNoCode] = 0;
    for (const uint32_t code : children) counts[code] = 0;
  }

  // Tries 64 bases at a time. After many tries it leaps, so that time stays linear.
  size_t FindBase(std::span<const uint32_t> children) {
    constexpr size_t kPatience = 32;
    size_t base = first_free_ - std::ranges::min(children);
    for (size_t tries = 1;; ++tries) {
      Reach(base + 64);
      uint64_t blocked = 0;
      for (size_t i = 0; i < children.size() && blocked != ~uint64_t{0}; ++i) {
        blocked |= TakenFrom(base + children[i]);
      }
      if (blocked != ~uint64_t{0}) return base + std::countr_one(blocked);
      base += tries < kPatience ? 64 : tries * 64;
    }
  }

  void Take(uint32_t slot, uint32_t parent) {
    nodes_[slot].parent = parent;
    taken_[slot / 64] |= uint64_t{1} << slot % 64;
  }

  uint64_t TakenFrom(size_t slot) const {
    const size_t shift = slot % 64;
    return taken_[slot / 64] >> shift | taken_[slot / 64 + 1] << 1 << (63 - shift);
  }

  void FindFirstFree() {
    size_t word = first_free_ / 64;
    uint64_t free = ~taken_[word] & ~uint64_t{0} << first_free_ % 64;
    while (free == 0) free = ~taken_[++word];
    first_free_ = word * 64 + std::countr_zero(free);
    Reach(first_free_);
  }

  // Makes room for any children of `base`.
  void Reach(size_t base) {
    if (nodes_.size() <= base + alphabet_) [[unlikely]] {
      Grow(base + alphabet_ + std::min<size_t>(base, 1024));
    }
  }

  [[gnu::noinline]] void Grow(size_t size) {
    const size_t before = nodes_.size();
    nodes_.resize(size);
    std::fill(nodes_.begin() + before, nodes_.end(), Node());
    taken_.resize(size / 64 + 2);
  }

  PieceTrie& trie_;
  Buffer<Node>& nodes_;
  uint32_t alphabet_ = kNoCode + 1;
  uint32_t count_ = 0;  // Of entries that are not empty.
  size_t first_free_ = 0;
  Buffer<char32_t> characters_;   // Each entry's, and then its id inverted, which has no code.
  Buffer<uint32_t> cursors_;      // Into characters_. Runs move between its two halves.
  std::vector<uint32_t> counts_;  // By code. Zero between nodes.
  Buffer<uint32_t> next_codes_;
  std::vector<uint32_t> children_;
  Buffer<Run> pending_;
  std::vector<uint64_t> taken_;
};

PieceTrie::PieceTrie(std::span<const Entry> entries) { const Builder builder(entries, *this); }

uint32_t PieceTrie::NodeOf(std::string_view text) const {
  constexpr uint32_t kNeverTaken = 1;
  uint32_t node = kRoot;
  for (const char* at = text.data(); at < text.data() + text.size();) {
    if (!Step(node, CodeOf(DecodeUtf8(at)))) return kNeverTaken;
  }
  return node;
}

PieceTrie PieceTrie::Of(std::span<const std::string_view> texts) {
  std::vector<Entry> entries;
  for (const std::string_view text : texts) {
    entries.push_back({text, static_cast<int32_t>(entries.size())});
  }
  return PieceTrie(entries);
}

}  // namespace textmill::tokenize
