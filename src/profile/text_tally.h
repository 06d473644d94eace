#ifndef TEXTMILL_SRC_PROFILE_TEXT_TALLY_H_
#define TEXTMILL_SRC_PROFILE_TEXT_TALLY_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "profile/archive.h"
#include "profile/distinct_set.h"
#include "profile/length_tally.h"
#include "profile/share.h"

namespace textmill::tally {

// The strings of a column: themselves while they are few enough to be classes, and after that their
// lengths and hashes. Call Flush() between adding and anything else.
class TextTally {
 public:
  static constexpr size_t kMostClasses = 10;

  struct Class {
    std::string text;
    uint64_t hash = 0;
    uint64_t count = 0;
  };

  // `text` is valid UTF-8.
  void Add(std::string_view text, uint64_t times = 1);
  void Flush() { distinct_.Flush(); }
  void Merge(const TextTally& other);
  void Limit(Share share);

  uint64_t Cells() const;
  bool categorical() const { return categorical_ != 0; }
  const std::vector<Class>& classes() const { return classes_; }
  // These two are empty while the strings are categorical.
  const LengthTally& lengths() const { return lengths_; }
  const DistinctSet& distinct() const { return distinct_; }

  void Transfer(Archive& archive);

 private:
  // False if the strings are not categorical, or no longer.
  bool AddToClass(std::string_view text, uint64_t hash, uint64_t times);
  void GiveUpClasses();

  uint8_t categorical_ = 1;
  std::vector<Class> classes_;
  LengthTally lengths_;
  DistinctSet distinct_;
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_TEXT_TALLY_H_
