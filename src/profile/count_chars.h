#ifndef TEXTMILL_SRC_PROFILE_COUNT_CHARS_H_
#define TEXTMILL_SRC_PROFILE_COUNT_CHARS_H_

#include <cstddef>
#include <string_view>

namespace textmill::tally {

// The code points of valid UTF-8.
size_t CountChars(std::string_view text);

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_COUNT_CHARS_H_
