#include "profile/key_sketch.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace textmill::tally {

inline void KeySketch::Insert(Bucket bucket) {
  const uint64_t key = bucket.first_key & ~dropped_;
  const size_t mask = slots_.size() - 1;
  size_t slot = (key ^ key >> 32) * 0x9E3779B97F4A7C15 >> std::countl_zero(mask);
  while (slots_[slot].first_key != key && slots_[slot].count != 0) slot = (slot + 1) & mask;
  used_ += slots_[slot].count == 0;
  slots_[slot] = {key, slots_[slot].count + bucket.count};
}

void KeySketch::Rebuild(uint64_t dropped, size_t slots) {
  const std::vector<Bucket> old = std::exchange(slots_, std::vector<Bucket>(slots));
  dropped_ = dropped;
  used_ = 0;
  for (const Bucket& bucket : old) {
    if (bucket.count != 0) Insert(bucket);
  }
}

inline void KeySketch::Fit() {
  while (used_ > capacity_) Rebuild(dropped_ << 1 | 1, slots_.size());
  if (3 * used_ > slots_.size()) Rebuild(dropped_, 2 * slots_.size());
}

void KeySketch::Limit(size_t capacity) {
  capacity_ = std::clamp<uint64_t>(capacity, kLeastBuckets, capacity_);
  Fit();
  if (slots_.size() > 8 * capacity_) Rebuild(dropped_, std::bit_ceil(3 * capacity_));
}

void KeySketch::Add(std::span<const uint64_t> keys) {
  for (const uint64_t key : keys) {
    Insert({key, 1});
    Fit();
  }
}

void KeySketch::Merge(const KeySketch& other) {
  Limit(other.capacity_);
  if (other.dropped_ > dropped_) Rebuild(other.dropped_, slots_.size());
  for (const Bucket& bucket : other.Buckets()) {
    Insert(bucket);
    Fit();
  }
}

std::vector<KeySketch::Bucket> KeySketch::Buckets() const {
  std::vector<Bucket> buckets;
  std::ranges::copy_if(slots_, std::back_inserter(buckets), &Bucket::count);
  std::ranges::sort(buckets, {}, &Bucket::first_key);
  return buckets;
}

void KeySketch::Transfer(Archive& archive) {
  std::vector<Bucket> buckets = Buckets();
  archive.Values(capacity_, dropped_);
  archive.Items(buckets);
  archive.Require(capacity_ >= kLeastBuckets && capacity_ <= kMostBuckets &&
                  buckets.size() <= capacity_ && (dropped_ & (dropped_ + 1)) == 0);
  if (!archive.loading() || !archive.ok()) return;
  for (const Bucket& bucket : buckets) {
    Insert(bucket);
    Fit();
  }
}

}  // namespace textmill::tally
