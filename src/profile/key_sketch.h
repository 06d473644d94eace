#ifndef TEXTMILL_SRC_PROFILE_KEY_SKETCH_H_
#define TEXTMILL_SRC_PROFILE_KEY_SKETCH_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "profile/archive.h"

namespace textmill::tally {

// Counts keys without their low bits, of which it drops as few as leave no more than `capacity`
// buckets. So it depends only on the keys, not on their order or on how they were divided.
class KeySketch {
 public:
  struct Bucket {
    uint64_t first_key = 0;
    uint64_t count = 0;
  };

  // Only ever lowers the capacity.
  void Limit(size_t capacity);
  void Add(std::span<const uint64_t> keys);
  void Merge(const KeySketch& other);

  // In the order of their keys.
  std::vector<Bucket> Buckets() const;
  // A bucket's last key is its first with these bits set.
  uint64_t dropped_bits() const { return dropped_; }

  void Transfer(Archive& archive);

 private:
  static constexpr size_t kMostBuckets = size_t{1} << 14;
  static constexpr size_t kLeastBuckets = 16;

  void Insert(Bucket bucket);
  void Rebuild(uint64_t dropped, size_t slots);
  void Fit();

  std::vector<Bucket> slots_ = std::vector<Bucket>(4 * kLeastBuckets);  // A power of two.
  size_t used_ = 0;
  uint64_t capacity_ = kMostBuckets;
  uint64_t dropped_ = 0;
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_KEY_SKETCH_H_
