#ifndef TEXTMILL_SRC_CORE_SHORT_FORMAT_H_
#define TEXTMILL_SRC_CORE_SHORT_FORMAT_H_

#include <string>

#include "absl/strings/str_format.h"

namespace textmill {

// absl::StrFormat() for results under 256 bytes. That one allocates in a destructor, so it aborts
// the process when memory runs out.
template <class... Args>
std::string ShortFormat(const absl::FormatSpec<Args...>& format, const Args&... args) {
  char text[256];
  absl::SNPrintF(text, sizeof(text), format, args...);
  return text;
}

}  // namespace textmill

#endif  // TEXTMILL_SRC_CORE_SHORT_FORMAT_H_
