#ifndef TEXTMILL_SRC_PROFILE_FINDINGS_LABEL_TALLY_H_
#define TEXTMILL_SRC_PROFILE_FINDINGS_LABEL_TALLY_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "batch/class_map.h"
#include "profile/findings/finding.h"

namespace textmill::findings {

// Label balance, and rows without a label. Classes are told apart as the loader does it.
class LabelTally {
 public:
  explicit LabelTally(int64_t examples) : examples_(examples), missing_(examples) {}

  // Each row's place in classes(), or kNoLabel. Empty if the rows have no column of labels.
  absl::StatusOr<std::vector<uint32_t>> Add(const Rows& rows);

  const Strings& classes() const { return map_.classes(); }

  void Write(JsonWriter& json, int64_t rows) const;

 private:
  int64_t examples_;
  ClassMap map_{ClassMap::Twins::kKeep};
  std::vector<int64_t> counts_;
  Strings first_examples_;  // Of the first classes.
  Finding missing_;
};

}  // namespace textmill::findings

#endif  // TEXTMILL_SRC_PROFILE_FINDINGS_LABEL_TALLY_H_
