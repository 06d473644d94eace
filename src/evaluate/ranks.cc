#include "evaluate/ranks.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "textmill/buffer.h"

namespace textmill::evaluate {
namespace {

struct Ranked {
  uint64_t key;
  size_t row;
};

constexpr size_t kMostCompared = 24;
constexpr int kMostDigitBits = 11;

// Keys sort as their values do. Adding zero makes -0 and 0 one value.
uint64_t RankKey(double value) {
  const auto bits = std::bit_cast<int64_t>(value + 0.0);
  return static_cast<uint64_t>(bits ^ (bits >> 63)) ^ (bits < 0 ? 0 : uint64_t{1} << 63);
}

// Puts `count` items into `out` by the top digit of their keys' range. Returns where each bucket
// ends, or nothing if the keys are all equal.
template <class ItemAt>
std::vector<size_t> SortByTopDigit(size_t count, ItemAt item_at, Ranked* out) {
  uint64_t least = item_at(0).key;
  uint64_t greatest = least;
  for (size_t i = 0; i < count; ++i) {
    least = std::min(least, item_at(i).key);
    greatest = std::max(greatest, item_at(i).key);
  }
  if (least == greatest) return {};
  const int bits = std::min(kMostDigitBits, static_cast<int>(std::bit_width(count)) - 1);
  const int shift = std::max(0, static_cast<int>(std::bit_width(greatest - least)) - bits);
  std::vector<size_t> ends(((greatest - least) >> shift) + 1);
  for (size_t i = 0; i < count; ++i) ++ends[(item_at(i).key - least) >> shift];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), size_t{0});
  for (size_t i = 0; i < count; ++i) {
    const Ranked item = item_at(i);
    out[ends[(item.key - least) >> shift]++] = item;
  }
  return ends;
}

// A radix sort that ranks each bucket where it ends up. `before` items are smaller than all of
// these, and `spare` has room for any one bucket.
void RankBuckets(Ranked* sorted, std::span<const size_t> ends, Ranked* spare, size_t before,
                 std::span<double> ranks) {
  size_t begin = 0;
  for (const size_t end : ends) {
    const std::span<Ranked> items(sorted + begin, end - begin);
    const size_t smaller = before + std::exchange(begin, end);
    if (items.size() <= kMostCompared) {
      // Counting has no branch to mispredict.
      for (const Ranked& item : items) {
        size_t twice = 2 * smaller + 1;
        for (const Ranked& other : items) {
          twice += static_cast<size_t>(other.key < item.key) + (other.key <= item.key ? 1 : 0);
        }
        ranks[item.row] = static_cast<double>(twice) / 2;
      }
      continue;
    }
    const std::vector<size_t> inner =
        SortByTopDigit(items.size(), [=](size_t i) { return items[i]; }, spare);
    if (!inner.empty()) {
      RankBuckets(spare, inner, items.data(), smaller, ranks);
      continue;
    }
    const double rank = static_cast<double>(2 * smaller + items.size() + 1) / 2;
    for (const Ranked& item : items) ranks[item.row] = rank;
  }
}

}  // namespace

void ReplaceWithRanks(std::span<double> values) {
  if (values.empty()) return;
  Buffer<Ranked> sorted(values.size());
  const std::vector<size_t> ends = SortByTopDigit(
      values.size(), [=](size_t row) { return Ranked{RankKey(values[row]), row}; }, sorted.data());
  if (ends.empty()) std::ranges::fill(values, static_cast<double>(values.size() + 1) / 2);
  size_t largest = 0;
  for (size_t begin = 0; const size_t end : ends) {
    largest = std::max(largest, end - std::exchange(begin, end));
  }
  Buffer<Ranked> spare(largest);
  RankBuckets(sorted.data(), ends, spare.data(), 0, values);
}

}  // namespace textmill::evaluate
