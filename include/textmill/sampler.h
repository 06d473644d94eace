#ifndef TEXTMILL_SAMPLER_H_
#define TEXTMILL_SAMPLER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "textmill/random.h"
#include "textmill/split.h"

namespace textmill {

// Rows [begin, end).
struct RowRange {
  int64_t begin = 0;
  int64_t end = 0;
};

// Says which rows make up each batch of an epoch. It knows nothing of what the rows hold.
class Sampler {
 public:
  // Rows 0 to `rows` - 1 in turn, in constant memory.
  Sampler(size_t rows, size_t batch_size) : rows_(rows), batch_size_(batch_size) {}

  // The rows of `order`, as listed in epoch 0. With a seed, each later epoch shuffles them anew.
  Sampler(std::vector<RowNumber> order, size_t batch_size, std::optional<uint32_t> seed)
      : rows_(order.size()), batch_size_(batch_size), order_(std::move(order)), seed_(seed) {}

  size_t rows() const { return rows_; }
  size_t batches() const { return (rows_ + batch_size_ - 1) / batch_size_; }

  // The sampler whose batches are those of `epoch`.
  Sampler ForEpoch(int64_t epoch) const {
    Sampler sampler = *this;
    if (seed_ && epoch != 0) {
      // A large odd step, so that runs with neighbouring seeds share no epochs.
      RandomState(*seed_ + static_cast<uint32_t>(epoch) * 0x9E3779B9U).Shuffle(sampler.order_);
    }
    return sampler;
  }

  // The rows of a batch below batches(), with neighbours merged.
  std::vector<RowRange> RowsOf(size_t batch) const {
    const auto begin = static_cast<int64_t>(batch * batch_size_);
    const auto end = static_cast<int64_t>(std::min(rows_, (batch + 1) * batch_size_));
    if (order_.empty()) return {{begin, end}};
    return RangesOf(std::span(order_).subspan(begin, end - begin));
  }

  static std::vector<RowRange> RangesOf(std::span<const RowNumber> rows) {
    std::vector<RowRange> ranges;
    ranges.reserve(rows.size());
    for (const int64_t row : rows) {
      if (ranges.empty() || ranges.back().end != row) ranges.push_back({row, row});
      ++ranges.back().end;
    }
    return ranges;
  }

 private:
  size_t rows_;
  size_t batch_size_;
  std::vector<RowNumber> order_;
  std::optional<uint32_t> seed_;
};

}  // namespace textmill

#endif  // TEXTMILL_SAMPLER_H_
