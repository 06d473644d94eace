#ifndef TEXTMILL_SRC_PROFILE_NUMBER_TALLY_H_
#define TEXTMILL_SRC_PROFILE_NUMBER_TALLY_H_

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "profile/archive.h"
#include "profile/key_sketch.h"
#include "profile/moments.h"
#include "profile/order_key.h"
#include "profile/packed_list.h"
#include "profile/share.h"
#include "profile/spelled_number.h"

namespace textmill::tally {

// The numbers of a column: their exact moments, and each value or, past the budget, a sketch.
// Call Flush() between adding and anything else.
class NumberTally {
 public:
  // A value that is not known exactly lies from `low` to `high`.
  struct Bounds {
    double low;
    double high;
  };
  struct Distribution {
    std::vector<Bounds> at_ranks;
    std::vector<uint64_t> bin_counts;
    uint64_t bin_error = 0;  // The most by which a count may be off.
  };

  // NaN is left out.
  void AddFloat(double value) {
    if (std::isnan(value)) return;
    has_floats_ = 1;
    std::isinf(value) ? static_cast<void>(++infinite_) : Queue(value);
  }
  // From -2^63 to 2^64 - 1.
  void AddInteger(Int128 value) {
    if (value >= -kLargestShort && value <= kLargestShort) [[likely]] {
      Queue(static_cast<double>(static_cast<int64_t>(value)));
    } else {
      AddLongInteger(value);
    }
  }
  // An integer if it is one that AddInteger() takes, and otherwise a float. False if it is neither.
  bool AddText(std::string_view text);
  // Keeps the spelling, for ForEachSpelling().
  void AddSpelled(SpelledNumber number) {
    queued_spelled_.push_back(number.word());
    if (queued_spelled_.size() == PackedList::kChunkWords) FlushSpelled();
  }
  void AddSpelled(std::span<const uint64_t> words);
  // digits / 10^scale, with the sign of `nearest`, which is the double nearest to it.
  void AddDecimal(double nearest, std::span<const uint64_t> digits, int scale);

  void Flush();
  void Merge(const NumberTally& other);
  bool Exceeds(Share share) const { return finite_ > share.numbers(); }
  void Limit(Share share);
  // Whether it still has each value, and the spellings.
  bool exact() const { return !sketch_; }
  void ForEachSpelling(absl::FunctionRef<void(std::string_view)> visit) const;

  uint64_t finite() const { return finite_; }
  uint64_t infinite() const { return infinite_; }
  bool has_floats() const { return has_floats_; }
  const Moments& moments() const { return moments_; }
  // These need a finite value.
  double min() const { return min_; }
  double max() const { return max_; }
  Int128 integer_min() const;
  Int128 integer_max() const;
  // `ranks` ascend. Bin i starts at bin_starts[i], the first at min(), and may be left out.
  Distribution Distribute(std::span<const uint64_t> ranks,
                          std::span<const double> bin_starts) const;

  void Transfer(Archive& archive);

 private:
  static constexpr int64_t kLargestShort = (int64_t{1} << 53) - 1;

  void Queue(double value) {
    queued_.push_back(OrderKey(value));
    if (queued_.size() == PackedList::kChunkWords) FlushValues();
  }
  void QueueRounded(double value);
  void AddLongInteger(Int128 value);
  void NoteLongInteger(Int128 value);
  void FlushValues();
  void FlushRounded();
  void FlushSpelled();
  void FlushNaturals(const WordRange& range);
  WordRange NoteRange(std::span<const uint64_t> keys);  // Of at least one.
  void Keep(std::span<const uint64_t> keys);
  void ForEachKeyChunk(absl::FunctionRef<void(std::span<const uint64_t>)> visit) const;
  void StartSketch();

  uint64_t finite_ = 0;
  uint64_t infinite_ = 0;
  uint8_t has_floats_ = 0;
  double min_ = std::numeric_limits<double>::infinity();
  double max_ = -std::numeric_limits<double>::infinity();
  // Of the integers that a double may not hold.
  Int128 long_min_ = std::numeric_limits<uint64_t>::max();
  Int128 long_max_ = std::numeric_limits<int64_t>::min();
  Moments moments_;

  PackedList keys_;
  PackedList spelled_;
  std::optional<KeySketch> sketch_;  // In place of both lists.

  std::vector<uint64_t> queued_;          // Order keys.
  std::vector<uint64_t> queued_rounded_;  // Likewise, but their moments are taken already.
  std::vector<uint64_t> queued_spelled_;
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_NUMBER_TALLY_H_
