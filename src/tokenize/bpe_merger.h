// Byte-pair merging: again and again, join the neighbours of lowest rank, leftmost first.
#ifndef TEXTMILL_SRC_TOKENIZE_BPE_MERGER_H_
#define TEXTMILL_SRC_TOKENIZE_BPE_MERGER_H_

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "textmill/buffer.h"
#include "tokenize/model.h"

namespace textmill::tokenize {

class BpeMerger {
 public:
  // Of two merges of one pair, the last counts. Ids that `vocabulary` lacks may take part.
  BpeMerger(const Vocabulary& vocabulary, std::span<const Merge> merges);

  // Merges the tokens from `first` on, in place. Takes n log n steps.
  void Run(size_t first, ModelScratch& scratch) const;

  // As Run() on all the tokens, but it stops at two.
  void RunToHalves(ModelScratch& scratch) const;

 private:
  static constexpr uint32_t kNoRank = ~uint32_t{0};
  static constexpr uint64_t kNoPair = ~uint64_t{0};
  static constexpr int kFilterBits = 2;

  struct Link;

  struct Outcome {
    uint32_t rank = kNoRank;
    int32_t result = 0;
  };

  struct Slot {
    uint64_t pair = kNoPair;
    Outcome outcome;
  };

  // Hashes of a token's first and last character, which whatever it merges into keeps.
  struct Edges {
    uint16_t first = 0;
    uint16_t last = 0;
  };

  static uint64_t PairOf(int32_t left, int32_t right) {
    return static_cast<uint64_t>(left) << 32 | static_cast<uint32_t>(right);
  }
  static uint64_t HashOf(uint64_t pair) { return pair * 0x9E3779B97F4A7C15; }

  size_t SlotOf(uint64_t pair) const;
  Outcome OutcomeOf(int32_t left, int32_t right) const;

  Edges EdgesOf(int32_t id) const { return edges_[std::min<size_t>(id, edges_.size() - 1)]; }
  size_t SeamOf(int32_t left, int32_t right) const {
    return EdgesOf(left).last ^ EdgesOf(right).first;
  }

  template <uint32_t kLeaves>
  Token* MergeRun(std::span<Token> tokens, Token* out, size_t fewest, ModelScratch& scratch) const;

  Buffer<Slot> slots_;
  int shift_;
  std::vector<uint64_t>
      filter_;                  // Four bits a slot, which rule out most pairs without a cache miss.
  std::vector<Edges> edges_;    // By id, and a last for all other ids.
  std::bitset<1 << 16> seams_;  // Those that some merge closes.
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_BPE_MERGER_H_
