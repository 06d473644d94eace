// Profiles of made-up files, and the parts of their reports.
#ifndef TEXTMILL_TESTS_PROFILE_REPORTS_H_
#define TEXTMILL_TESTS_PROFILE_REPORTS_H_

#include <string>
#include <string_view>
#include <utility>

#include "core/json_reader.h"
#include "support/testing.h"
#include "textmill/profile.h"

namespace textmill {

inline Profile ProfileOfFile(std::string content, const ProfileOptions& options = {},
                             std::string name = "rows.csv") {
  return Must(Profile::Of(Dataset::FromBytes(std::move(content), std::move(name)), options));
}

class ColumnInfo {
 public:
  explicit ColumnInfo(const Profile& profile)
      : root_(Must(ParseJsonObject(parser_, Must(profile.Report({.histograms = true}))))) {}

  // These take a JSON pointer that starts at a column, without its first slash.
  std::string Text(std::string_view path) const {
    Json found;
    return Find(path).get(found) == simdjson::SUCCESS ? simdjson::minify(found) : "absent";
  }
  double Number(std::string_view path) const { return Find(path).get_double().value(); }

 private:
  simdjson::simdjson_result<Json> Find(std::string_view path) const {
    return root_.at_pointer(Concat("/column_info/", path));
  }

  simdjson::dom::parser parser_;
  Json root_;
};

}  // namespace textmill

#endif  // TEXTMILL_TESTS_PROFILE_REPORTS_H_
