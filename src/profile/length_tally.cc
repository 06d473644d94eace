#include "profile/length_tally.h"

#include <algorithm>

namespace textmill::tally {

// The array grows only over lengths that many cells have come near, so that a column with a few
// long cells stays small.
void LengthTally::AddUnusual(uint64_t length, uint64_t times) {
  constexpr size_t kSlotsPerLength = 16;
  long_[length] += times;
  const size_t reach = short_.size() + kSlotsPerLength * long_.size();
  if (length >= reach || length >= size_t{1} << 14) return;
  short_.resize(length + 1);
  const auto moved = long_.upper_bound(length);
  for (auto entry = long_.begin(); entry != moved; ++entry) short_[entry->first] = entry->second;
  long_.erase(long_.begin(), moved);
}

void LengthTally::Merge(const LengthTally& other) {
  for (const auto [length, count] : other.Entries()) Add(length, count);
}

std::vector<LengthTally::Entry> LengthTally::Entries() const {
  std::vector<Entry> entries;
  for (size_t length = 0; length < short_.size(); ++length) {
    if (short_[length] != 0) entries.push_back({length, short_[length]});
  }
  for (const auto& [length, count] : long_) entries.push_back({length, count});
  return entries;
}

uint64_t LengthTally::Cells() const {
  uint64_t cells = 0;
  for (const Entry& entry : Entries()) cells += entry.count;
  return cells;
}

uint64_t LengthTally::TotalLength() const {
  uint64_t total = 0;
  for (const auto [length, count] : Entries()) total += length * count;
  return total;
}

void LengthTally::Transfer(Archive& archive) {
  std::vector<Entry> entries = Entries();
  archive.Items(entries);
  if (!archive.loading()) return;
  for (const auto [length, count] : entries) {
    archive.Require(length >> 62 == 0);
    Add(length, count);
  }
}

}  // namespace textmill::tally
