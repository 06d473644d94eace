#include "tokenize/cut_rules.h"

#include "tokenize/text.h"

namespace textmill::tokenize {

void Cuts::KeepWhole(std::string_view text) {
  for (size_t offset = 1; offset < text.size(); ++offset) {
    const char c = text[offset];
    if (IsAsciiPunctuation(c)) {
      if (IsAsciiLetter(text[offset - 1])) Set(c, false);
    } else if (c == ' ' || c == '\n' ||
               (c == kSpaceMark[0] && text.substr(offset).starts_with(kSpaceMark))) {
      const std::string_view before = text.substr(0, offset);
      if (!before.ends_with(kSpaceMark) && !before.ends_with(' ') && !before.ends_with('\n')) {
        Set(c == '\n' ? '\n' : ' ', false);
      }
    }
  }
}

}  // namespace textmill::tokenize
