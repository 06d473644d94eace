#include "tokenize/merge_table.h"

#include "tokenize/characters.h"

namespace textmill::tokenize {

MergeTable::MergeTable(const Vocabulary& vocabulary, std::span<const Merge> merges)
    : homes_(merges.size() * 5 / 8 + 1), edges_(vocabulary.size() + 1) {
  buckets_.reserve(homes_ + 8);
  while (buckets_.size() < homes_) AddBucket();
  for (const auto& [text, id] : vocabulary.entries()) {
    if (text.empty()) continue;
    const char* cursor = text.data();
    edges_[id] = {EdgeOf(DecodeUtf8(cursor)), EdgeOf(LastCharacter(text))};
  }
  constexpr size_t kAhead = 8;
  for (size_t index = 0; index < merges.size(); ++index) {
    const Merge& later = merges[std::min(index + kAhead, merges.size() - 1)];
    __builtin_prefetch(&buckets_[view().HomeOf(PairOf(later.left, later.right))], /*rw=*/1);
    const auto& [left, right, result, rank] = merges[index];
    Insert(merges[index]);
    seams_.set(SeamOf(left, right));
    // Seams tell nothing if even one merge changes an edge, as with an id that has no text.
    if (EdgesOf(result).first != EdgesOf(left).first ||
        EdgesOf(result).last != EdgesOf(right).last) {
      edges_.assign(1, {});
      seams_.set(0);
    }
  }
}

void MergeTable::AddBucket() {
  buckets_.resize(buckets_.size() + 1);
  buckets_.back() = {};
  std::ranges::fill(buckets_.back().pairs, Bucket::kEmpty);
}

void MergeTable::Insert(const Merge& merge) {
  const uint64_t pair = PairOf(merge.left, merge.right);
  for (size_t index = view().HomeOf(pair);; ++index) {
    if (index == buckets_.size()) AddBucket();
    Bucket& bucket = buckets_[index];
    for (size_t slot = 0; slot < kBucketPairs; ++slot) {
      if (bucket.pairs[slot] != pair && bucket.pairs[slot] != Bucket::kEmpty) continue;
      bucket.pairs[slot] = pair;
      Outcome& outcome = bucket.outcomes[slot];
      outcome = {merge.rank << kPlaceBits, merge.result | (outcome.result & Bucket::kOverflowed)};
      return;
    }
    bucket.outcomes[kBucketPairs - 1].result |= Bucket::kOverflowed;
  }
}

}  // namespace textmill::tokenize
