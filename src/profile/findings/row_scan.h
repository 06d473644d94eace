// What can be told of each row by itself, and so on any thread.
#ifndef TEXTMILL_SRC_PROFILE_FINDINGS_ROW_SCAN_H_
#define TEXTMILL_SRC_PROFILE_FINDINGS_ROW_SCAN_H_

#include "absl/status/statusor.h"
#include "profile/findings/rows.h"
#include "profile/findings/scripts.h"
#include "profile/findings/text_index.h"
#include "textmill/buffer.h"

namespace textmill::findings {

struct RowFacts {
  TextHash exact;
  TextHash folded;  // In lower case, with single spaces between words and none around them.
  Script script;
  bool empty;  // One of its texts is white space at most.
  bool html;
  bool misdecoded;
};

enum class Scan { kAll, kHashesOnly };

// One entry for each row of the table.
absl::StatusOr<Buffer<RowFacts>> ScanRows(const Rows& rows, Scan scan);

}  // namespace textmill::findings

#endif  // TEXTMILL_SRC_PROFILE_FINDINGS_ROW_SCAN_H_
