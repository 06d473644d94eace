// What each pair of tokens merges into, and how soon.
#ifndef TEXTMILL_SRC_TOKENIZE_MERGE_TABLE_H_
#define TEXTMILL_SRC_TOKENIZE_MERGE_TABLE_H_

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "textmill/buffer.h"
#include "tokenize/model.h"

namespace textmill::tokenize {

class MergeTable {
 public:
  // Ranks leave this many low bits zero, so that one minimum can find a rank and its place.
  static constexpr int kPlaceBits = 5;
  static constexpr uint32_t kNoRank = ~uint32_t{0};
  static_assert(kMostMerges <= kNoRank >> kPlaceBits);
  static constexpr size_t kBucketPairs = 4;

  struct Outcome {
    uint32_t rank;
    int32_t result;
  };

  // One cache line. A pair that finds its bucket full goes to the next.
  struct alignas(64) Bucket {
    static constexpr uint64_t kEmpty = ~uint64_t{0};
    static constexpr int32_t kOverflowed = INT32_MIN;  // A bit of the last result.

    uint64_t pairs[kBucketPairs];
    Outcome outcomes[kBucketPairs];
  };

  // Of two merges of one pair, the last counts. Ids that `vocabulary` lacks may take part.
  MergeTable(const Vocabulary& vocabulary, std::span<const Merge> merges);

  static uint64_t PairOf(int32_t left, int32_t right) {
    return static_cast<uint64_t>(left) << 32 | static_cast<uint32_t>(right);
  }

  // The buckets, for loops that keep them in registers.
  struct View {
    const Bucket* buckets;
    size_t homes;

    size_t HomeOf(uint64_t pair) const { return (pair * 0x9E3779B97F4A7C15 >> 32) * homes >> 32; }
  };
  View view() const { return {buckets_.data(), homes_}; }

  // False only if no merge joins a token that ends as `left` does to one that starts as `right`.
  bool MayJoin(int32_t left, int32_t right) const { return seams_[SeamOf(left, right)]; }

 private:
  static constexpr int kEdgeBits = 9;  // Enough to tell apart the characters that spell bytes.

  // Hashes of a token's first and last character, which whatever it merges into keeps.
  struct Edges {
    uint16_t first = 0;
    uint16_t last = 0;
  };

  static uint16_t EdgeOf(char32_t c) { return (c + (c >> kEdgeBits) * 157) % (1 << kEdgeBits); }
  void Insert(const Merge& merge);
  void AddBucket();
  Edges EdgesOf(int32_t id) const { return edges_[std::min<size_t>(id, edges_.size() - 1)]; }
  size_t SeamOf(int32_t left, int32_t right) const {
    return size_t{EdgesOf(left).last} << kEdgeBits | EdgesOf(right).first;
  }

  size_t homes_;
  Buffer<Bucket> buckets_;    // The homes, and any more that they overflowed into.
  std::vector<Edges> edges_;  // By id, and a last for all other ids.
  std::bitset<size_t{1} << 2 * kEdgeBits> seams_;  // Those that some merge closes.
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_MERGE_TABLE_H_
