#include "evaluate/ranks.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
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

// A radix sort from the top digit of the keys' range, which ranks each bucket where it ends up.
// `before` items are smaller than all of these.
void RankByKey(std::span<Ranked> items, std::span<Ranked> spare, size_t before,
               std::span<double> ranks) {
  if (items.size() <= kMostCompared) {
    // Counting has no branch to mispredict.
    for (const Ranked& item : items) {
      size_t twice = 2 * before + 1;
      for (const Ranked& other : items) {
        twice += static_cast<size_t>(other.key < item.key) + (other.key <= item.key ? 1 : 0);
      }
      ranks[item.row] = static_cast<double>(twice) / 2;
    }
    return;
  }
  uint64_t least = items[0].key;
  uint64_t greatest = least;
  for (const Ranked& item : items) {
    least = std::min(least, item.key);
    greatest = std::max(greatest, item.key);
  }
  if (least == greatest) {
    const double rank = static_cast<double>(2 * before + items.size() + 1) / 2;
    for (const Ranked& item : items) ranks[item.row] = rank;
    return;
  }
  const int bits = std::min(kMostDigitBits, static_cast<int>(std::bit_width(items.size())) - 1);
  const int shift = std::max(0, static_cast<int>(std::bit_width(greatest - least)) - bits);
  std::vector<size_t> ends(((greatest - least) >> shift) + 1);
  for (const Ranked& item : items) ++ends[(item.key - least) >> shift];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), size_t{0});
  for (const Ranked& item : items) spare[ends[(item.key - least) >> shift]++] = item;
  size_t begin = 0;
  for (const size_t end : ends) {
    const size_t count = end - begin;
    if (count > 0)
      RankByKey(spare.subspan(begin, count), items.first(count), before + begin, ranks);
    begin = end;
  }
}

}  // namespace

void ReplaceWithRanks(std::span<double> values) {
  Buffer<Ranked> items(values.size());
  Buffer<Ranked> spare(values.size());
  for (size_t row = 0; row < values.size(); ++row) items[row] = {RankKey(values[row]), row};
  RankByKey(items, spare, 0, values);
}

}  // namespace textmill::evaluate
