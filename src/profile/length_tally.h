#ifndef TEXTMILL_SRC_PROFILE_LENGTH_TALLY_H_
#define TEXTMILL_SRC_PROFILE_LENGTH_TALLY_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "profile/archive.h"

namespace textmill::tally {

// How many cells have each length.
class LengthTally {
 public:
  struct Entry {
    uint64_t length;
    uint64_t count;
  };

  void Add(uint64_t length, uint64_t times = 1) {
    if (length < short_.size()) [[likely]] {
      short_[length] += times;
    } else {
      AddUnusual(length, times);
    }
  }
  void Merge(const LengthTally& other);

  // The lengths that occur, the shortest first.
  std::vector<Entry> Entries() const;
  uint64_t Cells() const;
  uint64_t TotalLength() const;

  void Transfer(Archive& archive);

 private:
  void AddUnusual(uint64_t length, uint64_t times);

  std::vector<uint64_t> short_;  // By length.
  std::map<uint64_t, uint64_t> long_;
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_LENGTH_TALLY_H_
