// Byte-pair merging: again and again, join the neighbours of lowest rank, leftmost first.
#ifndef TEXTMILL_SRC_TOKENIZE_BPE_MERGER_H_
#define TEXTMILL_SRC_TOKENIZE_BPE_MERGER_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "textmill/buffer.h"
#include "tokenize/model.h"

namespace textmill::tokenize {

class BpeMerger {
 public:
  // Of two merges of one pair, the last counts.
  explicit BpeMerger(std::span<const Merge> merges);

  // Merges the tokens from `first` on, in place, leaving at least `fewest`. Takes n log n steps.
  void Run(size_t first, ModelScratch& scratch, size_t fewest = 1) const;

 private:
  static constexpr uint32_t kNoRank = ~uint32_t{0};
  static constexpr uint64_t kNoPair = ~uint64_t{0};

  struct Slot {
    uint64_t pair = kNoPair;
    uint32_t rank = kNoRank;
    int32_t result = 0;
  };

  static uint64_t PairOf(int32_t left, int32_t right) {
    return static_cast<uint64_t>(left) << 32 | static_cast<uint32_t>(right);
  }

  // The slot of the pair, or the empty one that it would take.
  size_t SlotOf(uint64_t pair) const {
    for (size_t slot = pair * 0x9E3779B97F4A7C15 >> shift_;; ++slot) {
      slot &= slots_.size() - 1;
      if (slots_[slot].pair == pair || slots_[slot].pair == kNoPair) return slot;
    }
  }

  Buffer<Slot> slots_;
  int shift_;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_BPE_MERGER_H_
