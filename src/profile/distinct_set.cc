#include "profile/distinct_set.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace textmill::tally {

// By the high bits, so that growing the table walks both tables in order. Texts that are sorted by
// their hash would then pile up, so it is scrambled first.
inline size_t DistinctSet::SlotOf(uint64_t hash) const {
  return hash * 0x9E3779B97F4A7C15 >> std::countl_zero(slots_.size() - 1);
}

inline void DistinctSet::Insert(uint64_t hash) {
  size_t slot = SlotOf(hash);
  while (slots_[slot] != 0 && slots_[slot] != hash) slot = (slot + 1) & (slots_.size() - 1);
  used_ += slots_[slot] == 0;
  slots_[slot] = hash;
}

// Also drops the hashes that have left the sample.
void DistinctSet::Rebuild(size_t slots) {
  Buffer<uint64_t> old = std::exchange(slots_, Buffer<uint64_t>(slots));
  std::ranges::fill(slots_, 0);
  size_t kept = 0;
  for (const uint64_t hash : old) {
    old[kept] = hash;
    kept += (hash != 0) & ((hash & sample_bits_) == 0);
  }
  used_ = 0;
  for (size_t i = 0; i < kept; ++i) Insert(old[i]);
}

void DistinctSet::Fit() {
  if (sample_bits_ == 0 && used_ <= capacity_) return;
  const size_t most = std::min<size_t>(capacity_, kLargestSample);
  if (used_ <= most) return;
  while (used_ > most) {
    sample_bits_ = sample_bits_ << 1 | 1;
    used_ = std::ranges::count_if(
        slots_, [&](uint64_t hash) { return (hash != 0) & ((hash & sample_bits_) == 0); });
  }
  Rebuild(std::bit_ceil(2 * most));
}

void DistinctSet::Flush() {
  if (queued_.empty()) return;
  if (const size_t needed = used_ + queued_.size(); 4 * needed > 3 * slots_.size()) {
    Rebuild(std::bit_ceil(needed + needed / 3 + 1));
  }
  for (const uint64_t hash : queued_) __builtin_prefetch(&slots_[SlotOf(hash)], 1);
  for (const uint64_t hash : queued_) {
    if ((hash & sample_bits_) == 0) Insert(hash == 0 ? uint64_t{1} << 63 : hash);
  }
  queued_.clear();
  Fit();
}

void DistinctSet::Limit(size_t capacity) {
  capacity_ = std::clamp<uint64_t>(capacity, kLeastCapacity, capacity_);
  Fit();
}

void DistinctSet::Merge(const DistinctSet& other) {
  sample_bits_ = std::max(sample_bits_, other.sample_bits_);
  capacity_ = std::min(capacity_, other.capacity_);
  // Hashes that come in the order of their slots would pile up in a table that has yet to grow.
  if (const size_t needed = used_ + other.used_;
      sample_bits_ != 0 || 4 * needed > 3 * slots_.size()) {
    Rebuild(std::bit_ceil(needed + needed / 3 + 2));
  }
  for (const uint64_t hash : other.slots_) {
    if (hash != 0 && (hash & sample_bits_) == 0) Insert(hash);
  }
  Fit();
}

double DistinctSet::error_bound() const {
  return sample_bits_ == 0 ? 0 : 3 / std::sqrt(static_cast<double>(used_));
}

void DistinctSet::Transfer(Archive& archive) {
  std::vector<uint64_t> hashes;
  hashes.reserve(used_);
  std::ranges::copy_if(slots_, std::back_inserter(hashes), [](uint64_t hash) { return hash != 0; });
  archive.Values(capacity_, sample_bits_);
  archive.Items(hashes);
  archive.Require(capacity_ >= kLeastCapacity && (sample_bits_ & (sample_bits_ + 1)) == 0);
  if (!archive.loading() || hashes.empty()) return;
  Rebuild(std::bit_ceil(hashes.size() + hashes.size() / 3 + 1));
  for (const uint64_t hash : hashes) Insert(hash);
}

}  // namespace textmill::tally
