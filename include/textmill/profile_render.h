// Turns the JSON of a profile into something to read. Each function gives InvalidArgument for
// text that is not such a report.
#ifndef TEXTMILL_PROFILE_RENDER_H_
#define TEXTMILL_PROFILE_RENDER_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "textmill/export.h"
#include "textmill/options.h"

namespace textmill {

// A summary for a terminal, in UTF-8. Its only control character is the line feed.
TEXTMILL_API absl::StatusOr<std::string> RenderProfileText(std::string_view report);

// One HTML page that runs no script and loads nothing.
TEXTMILL_API absl::StatusOr<std::string> RenderProfileHtml(std::string_view report);

// A message for each rule of `fail_on` that the report breaks; none if it passes. A rule is the
// name of a finding, perhaps with a limit: "leakage", "duplicates=100", "truncated_rows=5%".
// InvalidArgument if a name is unknown or its finding was not computed.
TEXTMILL_API absl::StatusOr<Strings> FailedFindings(std::string_view report,
                                                    const Strings& fail_on);

}  // namespace textmill

#endif  // TEXTMILL_PROFILE_RENDER_H_
