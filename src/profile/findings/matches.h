#ifndef TEXTMILL_SRC_PROFILE_FINDINGS_MATCHES_H_
#define TEXTMILL_SRC_PROFILE_FINDINGS_MATCHES_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "profile/findings/finding.h"
#include "profile/findings/row_scan.h"
#include "profile/findings/text_index.h"

namespace textmill::findings {

// Duplicates, label conflicts and leakage, under one meaning of "the same text". Empty rows match
// nothing.
class Matches {
 public:
  // `prefix` goes before the names of the findings.
  Matches(TextHash RowFacts::* key, std::string_view prefix, int64_t examples)
      : key_(key),
        prefix_(prefix),
        duplicates_(examples),
        conflicts_(examples),
        leakage_(examples) {}

  // `labels` holds each row's place in `classes`, or is empty.
  void Add(const Rows& rows, std::span<const RowFacts> facts, std::span<const uint32_t> labels,
           const Strings& classes);

  // For the rows of the other split, after all of the dataset's.
  void Compare(const Rows& rows, std::span<const RowFacts> facts);

  void WriteDuplicates(JsonWriter& json, int64_t rows) const;
  void WriteConflicts(JsonWriter& json, int64_t rows) const;
  void WriteLeakage(JsonWriter& json, int64_t other_rows) const;

 private:
  void PrefetchAhead(std::span<const RowFacts> facts, size_t row) const;

  TextHash RowFacts::* key_;
  std::string_view prefix_;
  TextIndex index_;
  Finding duplicates_;
  Finding conflicts_;
  Finding leakage_;
  int64_t repeated_texts_ = 0;
  int64_t conflicting_texts_ = 0;
  int64_t shared_dataset_rows_ = 0;
};

}  // namespace textmill::findings

#endif  // TEXTMILL_SRC_PROFILE_FINDINGS_MATCHES_H_
