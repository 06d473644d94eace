// Building and passing on errors.
#ifndef TEXTMILL_SRC_CORE_STATUS_H_
#define TEXTMILL_SRC_CORE_STATUS_H_

#include <concepts>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"

#define TEXTMILL_RETURN_IF_ERROR(expression)                                \
  do {                                                                      \
    if (absl::Status textmill_error_ = (expression); !textmill_error_.ok()) \
      return textmill_error_;                                               \
  } while (false)

#define TEXTMILL_PASTE_NOW(a, b) a##b
#define TEXTMILL_PASTE(a, b) TEXTMILL_PASTE_NOW(a, b)
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define TEXTMILL_ASSIGN_THROUGH(result, target, expression) \
  auto result = (expression);                               \
  if (!result.ok()) return std::move(result).status();      \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define TEXTMILL_ASSIGN_OR_RETURN(target, expression) \
  TEXTMILL_ASSIGN_THROUGH(TEXTMILL_PASTE(textmill_result_, __LINE__), target, expression)

namespace textmill {

inline void AppendPart(std::string& out, std::string_view part) { out += part; }
inline void AppendPart(std::string& out, char part) { out += part; }
void AppendPart(std::string& out, std::integral auto part) { out += std::to_string(part); }

// Joins strings and integers. Debian's absl::StrCat does not take std::string_view.
template <class... Parts>
std::string Concat(const Parts&... parts) {
  std::string out;
  (AppendPart(out, parts), ...);
  return out;
}

template <class... Parts>
[[gnu::cold]] absl::Status InvalidArgument(const Parts&... parts) {
  return absl::InvalidArgumentError(Concat(parts...));
}

inline std::string_view MessageOf(const absl::Status& status) {
  return {status.message().data(), status.message().size()};
}

// `status` with "place: " before its message.
absl::Status At(std::string_view place, const absl::Status& status);

// The error of a failed system call, as "what: No space left on device".
absl::Status SystemError(int error_number, std::string_view what);

// The status of a call that its Monitor stopped.
absl::Status Interrupted();

// Users' text made safe for a message or a terminal: controls and invalid bytes are escaped.
std::string Printable(std::string_view text);

// Printable(), shortened if long, in double quotes.
std::string Quote(std::string_view text);

// The quoted items between commas; a long list ends with how many more there are.
std::string QuoteList(std::span<const std::string> items);

}  // namespace textmill

#endif  // TEXTMILL_SRC_CORE_STATUS_H_
