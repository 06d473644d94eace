#ifndef TEXTMILL_SRC_PROFILE_RENDER_REPORT_NODE_H_
#define TEXTMILL_SRC_PROFILE_RENDER_REPORT_NODE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace textmill::render {

// A value in a report. Numbers keep their digits, since a report's integers may pass 64 bits. What
// is absent reads as null, and null as zero or as empty.
struct ReportNode {
  enum class Kind { kNull, kNumber, kText, kArray, kObject };

  explicit operator bool() const { return kind != Kind::kNull; }
  const ReportNode& operator[](std::string_view name) const;
  double number() const;
  int64_t count() const;  // Never negative.

  Kind kind = Kind::kNull;
  std::string key;  // In the object that holds it.
  std::string text;
  std::vector<ReportNode> items;
};

absl::StatusOr<ReportNode> ParseReport(std::string_view json);

}  // namespace textmill::render

#endif  // TEXTMILL_SRC_PROFILE_RENDER_REPORT_NODE_H_
