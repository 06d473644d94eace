#ifndef TEXTMILL_TESTS_SUPPORT_HEX_H_
#define TEXTMILL_TESTS_SUPPORT_HEX_H_

#include <string>

namespace textmill {

// No one form of Abseil's function serves all of its versions.
inline std::string BytesOfHex(const std::string& digits) {
  std::string bytes;
  for (size_t at = 0; at < digits.size(); at += 2) {
    bytes += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
  }
  return bytes;
}

}  // namespace textmill

#endif  // TEXTMILL_TESTS_SUPPORT_HEX_H_
