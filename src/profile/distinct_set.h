#ifndef TEXTMILL_SRC_PROFILE_DISTINCT_SET_H_
#define TEXTMILL_SRC_PROFILE_DISTINCT_SET_H_

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "profile/archive.h"
#include "textmill/buffer.h"

namespace textmill::tally {

// Counts distinct 64-bit hashes. Past its capacity it keeps only those whose low bits are zero, as
// few bits as let them fit, so it does not depend on their order or on how they were divided.
class DistinctSet {
 public:
  // Call Flush() between adding and anything else.
  void Add(uint64_t hash) {
    if ((hash & sample_bits_) != 0) return;
    queued_.push_back(hash);
    if (queued_.size() == kMostQueued) Flush();
  }
  void Flush();
  void Merge(const DistinctSet& other);
  // Only ever lowers the capacity.
  void Limit(size_t capacity);

  uint64_t count() const { return used_ * (sample_bits_ + 1); }
  // Three standard deviations of count() as a share of it, and 0 if that is exact.
  double error_bound() const;

  void Transfer(Archive& archive);

 private:
  static constexpr size_t kMostQueued = 128;
  static constexpr size_t kLeastCapacity = 64;
  static constexpr size_t kLargestSample = size_t{1} << 17;

  size_t SlotOf(uint64_t hash) const;
  void Insert(uint64_t hash);
  void Rebuild(size_t slots);
  void Fit();

  Buffer<uint64_t> slots_;  // A power of two, or none. 0 marks a free one.
  size_t used_ = 0;
  uint64_t capacity_ = std::numeric_limits<uint64_t>::max();
  uint64_t sample_bits_ = 0;
  std::vector<uint64_t> queued_;
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_DISTINCT_SET_H_
