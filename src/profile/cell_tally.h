#ifndef TEXTMILL_SRC_PROFILE_CELL_TALLY_H_
#define TEXTMILL_SRC_PROFILE_CELL_TALLY_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "profile/archive.h"
#include "profile/number_tally.h"
#include "profile/share.h"
#include "profile/text_tally.h"

namespace textmill::tally {

struct BoolTally {
  void Add(bool value) { ++counts[value]; }
  void Merge(const BoolTally& other) {
    counts[0] += other.counts[0];
    counts[1] += other.counts[1];
  }
  uint64_t Cells() const { return counts[0] + counts[1]; }

  uint64_t counts[2] = {};  // False and true.
};

struct CellRules {
  char decimal_point = '.';
  bool na_words_missing = false;
};

// The cells of a column of delimited files. Any cell, also one of another shard, may make all of
// them text, so until one does they are tallied such that they can be taken either way.
// Call Flush() between adding and anything but Limit().
class CellTally {
 public:
  // Takes cells[0], cells[stride] and so on, each valid UTF-8 with 32 readable bytes after it.
  void Add(std::span<const std::string_view> cells, size_t stride, const CellRules& rules);
  void Flush();
  void Merge(const CellTally& other);
  void Limit(Share share);

  // Null unless the column has that type.
  const TextTally* texts() const { return is_text() ? &texts_ : nullptr; }
  const NumberTally* numbers() const { return seen_ == kNumber ? &numbers_ : nullptr; }
  const BoolTally* bools() const { return seen_ == kBool ? &bools_ : nullptr; }
  // Strings such as NA, which in a column of any other type would be missing.
  uint64_t na_words() const { return is_text() ? na_words_ : 0; }
  // Whether it is text only because most of its numbers have a comma in place of the point.
  bool has_decimal_commas() const {
    return (seen_ & ~kNumber) == kCommaNumber && 2 * comma_numbers_ > texts_.Cells() - na_words_;
  }
  // The words that make it text, if they are a few among numbers, as from a row of units.
  struct Strays {
    uint64_t count = 0;
    std::string least;  // The start of the first in byte order.
  };
  const Strays* strays() const;

  // Whether a header gave the column a number for a name, and not as one of a series.
  void NoteNumberForName() { number_for_name_ = 1; }
  bool has_number_for_name() const { return number_for_name_ != 0; }

  void Transfer(Archive& archive);

 private:
  // What a cell can be, besides missing or an NA word.
  enum Sort : uint8_t { kNumber = 1, kBool = 2, kCommaNumber = 4, kWord = 8 };

  // Past so many words, the column is text whatever else it holds, and cells are not sorted.
  static constexpr uint64_t kMostStrays = 1000;

  bool is_text() const { return seen_ > kBool; }
  void AddLikelyNumbers(const std::string_view* cells, size_t count, size_t stride,
                        const CellRules& rules);
  void AddOther(std::string_view cell, const CellRules& rules);
  Sort SortAndTally(std::string_view cell, char point);
  void AddStrays(uint64_t count, std::string_view least);
  void Note(uint8_t sorts);
  void AddSpellings(const NumberTally& numbers);

  uint8_t seen_ = 0;
  uint8_t number_for_name_ = 0;
  uint64_t na_words_ = 0;
  uint64_t comma_numbers_ = 0;
  Strays strays_;
  BoolTally bools_;
  NumberTally numbers_;  // Empty once the column is text.
  TextTally texts_;      // Every cell but those whose spelling numbers_ keeps.
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_CELL_TALLY_H_
