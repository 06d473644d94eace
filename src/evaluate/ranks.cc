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

// A radix sort from the top digit of the keys' range. The result is in `items`.
void SortByKey(std::span<Ranked> items, std::span<Ranked> spare) {
  if (items.size() <= kMostCompared) {
    std::ranges::sort(items, {}, &Ranked::key);
    return;
  }
  uint64_t least = items[0].key;
  uint64_t greatest = least;
  for (const Ranked& item : items) {
    least = std::min(least, item.key);
    greatest = std::max(greatest, item.key);
  }
  if (least == greatest) return;
  const int bits = std::min<int>(kMostDigitBits, std::bit_width(items.size()));
  const int shift = std::max(0, static_cast<int>(std::bit_width(greatest - least)) - bits);
  std::vector<size_t> ends(((greatest - least) >> shift) + 1);
  for (const Ranked& item : items) ++ends[(item.key - least) >> shift];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), size_t{0});
  for (const Ranked& item : items) spare[ends[(item.key - least) >> shift]++] = item;
  size_t begin = 0;
  for (const size_t end : ends) {
    if (end - begin > 1) {
      SortByKey(spare.subspan(begin, end - begin), items.subspan(begin, end - begin));
    }
    begin = end;
  }
  std::ranges::copy(spare, items.begin());
}

}  // namespace

void ReplaceWithRanks(std::span<double> values) {
  Buffer<Ranked> items(values.size());
  Buffer<Ranked> spare(values.size());
  for (size_t row = 0; row < values.size(); ++row) items[row] = {RankKey(values[row]), row};
  SortByKey(items, spare);
  for (size_t begin = 0, end = 0; begin < items.size();) {
    while (end < items.size() && items[end].key == items[begin].key) ++end;
    const double rank = static_cast<double>(begin + end + 1) / 2;
    for (; begin < end; ++begin) values[items[begin].row] = rank;
  }
}

}  // namespace textmill::evaluate
