#ifndef TEXTMILL_SRC_PROFILE_FINDINGS_LENGTH_COUNTS_H_
#define TEXTMILL_SRC_PROFILE_FINDINGS_LENGTH_COUNTS_H_

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "core/json_writer.h"

namespace textmill::findings {

// How many rows have each length. All that it reports is exact.
class LengthCounts {
 public:
  void Add(int64_t length) {
    ++(length < kCommonLengths ? common_[length] : rare_[length]);
    ++rows_;
    sum_ += length;
  }

  int64_t rows() const { return rows_; }
  int64_t sum() const { return sum_; }

  // The cells of batches of rows that are sorted from short to long, and cut at `max_length`.
  int64_t CellsWhenSorted(int64_t batch_size, int64_t max_length) const;

  // Writes "min", "max", "mean", "percentiles" and "histogram", unless there are no rows.
  void Write(JsonWriter& json) const;

 private:
  static constexpr int64_t kCommonLengths = 4096;

  // Each length that occurs, in order, with its count.
  std::vector<std::pair<int64_t, int64_t>> Runs() const;

  std::vector<int64_t> common_ = std::vector<int64_t>(kCommonLengths);
  std::map<int64_t, int64_t> rare_;
  int64_t rows_ = 0;
  int64_t sum_ = 0;
};

}  // namespace textmill::findings

#endif  // TEXTMILL_SRC_PROFILE_FINDINGS_LENGTH_COUNTS_H_
