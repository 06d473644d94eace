#include "profile/order_key.h"

#include <algorithm>

#include "profile/number_kernels.h"

namespace textmill::tally {
namespace {

constexpr size_t kMostKeysToSort = 48;
constexpr int kMostRangeBits = 16;  // So that the counts stay in the cache.

// Counts the keys in equal ranges, keeps the ranges that hold a rank, and goes on in each of them.
// On return `ranks` holds their keys.
void ReplaceRanksWithKeys(std::span<uint64_t> keys, std::span<uint64_t> ranks) {
  if (keys.size() <= kMostKeysToSort) {
    std::ranges::sort(keys);
    for (uint64_t& rank : ranks) rank = keys[rank];
    return;
  }
  const WordRange extremes = RangeOfWords(keys);
  const uint64_t least = extremes.least;
  const uint64_t most = extremes.most;
  const auto width = [](uint64_t value) { return static_cast<int>(std::bit_width(value)); };
  // Below this bit the keys are all alike.
  const int alike = std::countr_zero(extremes.varying) % 64;
  const int shift =
      std::max(alike, width(most - least) - std::min(width(keys.size()) - 2, kMostRangeBits));
  const auto range_of = [=](uint64_t key) { return (key - least) >> shift; };
  std::vector<size_t> counts(range_of(most) + 1);
  for (const uint64_t key : keys) ++counts[range_of(key)];

  struct Group {
    std::span<uint64_t> ranks;
    size_t range;
  };
  std::vector<Group> groups;
  std::vector<uint8_t> wanted(counts.size());
  for (size_t range = 0, before = 0; !ranks.empty(); before += counts[range++]) {
    size_t inside = 0;
    while (inside < ranks.size() && ranks[inside] < before + counts[range]) {
      ranks[inside++] -= before;
    }
    if (inside == 0) continue;
    groups.push_back({ranks.first(inside), range});
    if (shift == alike) std::ranges::fill(ranks.first(inside), least + (range << shift));
    wanted[range] = 1;
    ranks = ranks.subspan(inside);
  }
  if (shift == alike) return;
  size_t kept = 0;
  for (const uint64_t key : keys) {
    keys[kept] = key;
    kept += wanted[range_of(key)];
  }

  // Halves the groups until each has its own keys.
  const auto descend = [&](const auto& self, std::span<uint64_t> part, std::span<Group> among) {
    if (among.size() == 1) return ReplaceRanksWithKeys(part, among[0].ranks);
    const size_t half = among.size() / 2;
    const uint64_t pivot = least + (among[half].range << shift);
    size_t below = 0;
    for (uint64_t& slot : part) {
      const uint64_t key = slot;
      slot = part[below];
      part[below] = key;
      below += key < pivot;
    }
    self(self, part.first(below), among.first(half));
    self(self, part.subspan(below), among.subspan(half));
  };
  descend(descend, keys.first(kept), groups);
}

}  // namespace

std::vector<uint64_t> KeysAtRanks(std::span<uint64_t> keys, std::span<const uint64_t> ranks) {
  std::vector<uint64_t> found(ranks.begin(), ranks.end());
  if (!found.empty()) ReplaceRanksWithKeys(keys, found);
  return found;
}

}  // namespace textmill::tally
