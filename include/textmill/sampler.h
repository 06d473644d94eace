// Which rows make up each batch of an epoch. Nothing here knows what the rows hold.
#ifndef TEXTMILL_SAMPLER_H_
#define TEXTMILL_SAMPLER_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "textmill/batching.h"
#include "textmill/random.h"
#include "textmill/split.h"
#include "textmill/task.h"

namespace textmill {

// A shuffle that takes no memory and reads a disk well: blocks of neighbouring rows come in random
// order, and the rows of each window of blocks are mixed.
class BlockShuffle {
 public:
  // There is at least one row, and one in a window.
  BlockShuffle(uint64_t rows, uint64_t window, uint32_t seed)
      : rows_(rows),
        block_(static_cast<uint64_t>(std::sqrt(window))),
        window_(window - window % block_),
        key_(LazyPermutation::Mix(seed)),
        blocks_(rows / block_, key_) {}

  uint64_t operator[](uint64_t place) const {
    const uint64_t start = place - place % window_;
    place = start + LazyPermutation(std::min(window_, rows_ - start), ~key_ + start)[place - start];
    const uint64_t slot = place / block_;
    const uint64_t block = slot < rows_ / block_ ? blocks_[slot] : slot;
    // The short block comes last, so the blocks start at another row each time.
    return (block * block_ + place % block_ + key_ % rows_) % rows_;
  }

 private:
  uint64_t rows_;
  uint64_t block_;
  uint64_t window_;
  uint64_t key_;
  LazyPermutation blocks_;
};

// The row at each place of an epoch. Cheap to copy.
struct RowOrder {
  static RowOrder Of(std::vector<RowNumber> rows) {
    return {std::ssize(rows), std::make_shared<const std::vector<RowNumber>>(std::move(rows))};
  }

  int64_t operator[](int64_t place) const {
    if (shuffle) place = static_cast<int64_t>((*shuffle)[place]);
    return listed ? (*listed)[place] : place;
  }

  // The rows at `places`, with neighbours merged.
  std::vector<RowRange> RowsAt(RowRange places) const {
    if (!listed && !shuffle) return {places};
    std::vector<RowRange> ranges;
    ranges.reserve(places.end - places.begin);
    for (int64_t place = places.begin; place < places.end; ++place) {
      const int64_t row = (*this)[place];
      if (ranges.empty() || ranges.back().end != row) ranges.push_back({row, row});
      ++ranges.back().end;
    }
    return ranges;
  }

  int64_t size = 0;
  std::shared_ptr<const std::vector<RowNumber>> listed;  // If null, rows 0 to size - 1.
  std::optional<BlockShuffle> shuffle;
};

// Cuts an order into batches, which do not depend on the rank or the world size.
class Sampler {
 public:
  static constexpr int64_t kBatchesGrouped = 100;

  // `lengths` has every row's length if the options need them. With a seed, batches that were
  // grouped by length are shuffled.
  Sampler(RowOrder order, const BatchingOptions& options, std::span<const uint32_t> lengths = {},
          std::optional<uint32_t> seed = {})
      : order_(std::move(order)), most_rows_(options.most_rows()) {
    if (options.group_by_length) SortWindows(options, lengths);
    if (options.max_batch_tokens) CutByTokens(options, lengths);
    if (options.group_by_length && seed) {
      turns_ = RandomState(*seed).Permutation(batches() - (ends_short() ? 1 : 0));
    }
  }

  const RowOrder& order() const { return order_; }

  int64_t batches() const {
    return ends_.empty() ? (order_.size + most_rows_ - 1) / most_rows_ : std::ssize(ends_);
  }

  // Whether the last batch has fewer rows than all the others.
  bool ends_short() const { return ends_.empty() && order_.size % most_rows_ != 0; }

  // The places in order() of a batch below batches().
  RowRange PlacesOf(int64_t batch) const {
    if (batch < std::ssize(turns_)) batch = turns_[batch];
    if (!ends_.empty()) return {batch == 0 ? 0 : ends_[batch - 1], ends_[batch]};
    return {batch * most_rows_, std::min(order_.size, (batch + 1) * most_rows_)};
  }

 private:
  int64_t UsualRows(const BatchingOptions& options, std::span<const uint32_t> lengths) const {
    if (!options.max_batch_tokens || order_.size == 0) return most_rows_;
    int64_t tokens = 0;
    for (int64_t place = 0; place < order_.size; ++place) tokens += lengths[order_[place]];
    const int64_t mean = std::max<int64_t>(1, tokens / order_.size);
    return std::clamp<int64_t>(*options.max_batch_tokens / mean, 1, most_rows_);
  }

  // Longest first, and rows of one length as they were.
  void SortWindows(const BatchingOptions& options, std::span<const uint32_t> lengths) {
    const int64_t window = kBatchesGrouped * UsualRows(options, lengths);
    std::vector<RowNumber> sorted;
    sorted.reserve(order_.size);
    std::vector<uint64_t> keys;
    for (int64_t start = 0; start < order_.size; start += window) {
      keys.resize(std::min(window, order_.size - start));
      for (int64_t i = 0; i < std::ssize(keys); ++i) {
        keys[i] = uint64_t{~lengths[order_[start + i]]} << 32 | i;
      }
      std::ranges::sort(keys);
      for (const uint64_t key : keys) sorted.push_back(order_[start + static_cast<uint32_t>(key)]);
    }
    order_ = RowOrder::Of(std::move(sorted));
  }

  void CutByTokens(const BatchingOptions& options, std::span<const uint32_t> lengths) {
    const int64_t limit = *options.max_batch_tokens;
    const TokenLimit kind = options.token_limit.value_or(TokenLimit::kPadded);
    for (int64_t place = 0; place < order_.size; ends_.push_back(place)) {
      int64_t sum = 0;
      int64_t longest = 0;
      for (int64_t rows = 0; place < order_.size && rows < most_rows_; ++rows, ++place) {
        const int64_t length = lengths[order_[place]];
        longest = std::max(longest, length);
        const bool full = kind == TokenLimit::kPadded ? (rows + 1) * longest > limit
                          : kind == TokenLimit::kSum  ? sum + length > limit
                                                      : sum >= limit;
        if (full && rows != 0) break;
        sum += length;
      }
    }
  }

  RowOrder order_;
  int64_t most_rows_;
  std::vector<RowNumber> ends_;  // Of each batch, if their sizes differ.
  std::vector<uint32_t> turns_;  // The order of the batches, if they are shuffled.
};

}  // namespace textmill

#endif  // TEXTMILL_SAMPLER_H_
