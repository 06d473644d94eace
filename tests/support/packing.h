#ifndef TEXTMILL_TESTS_SUPPORT_PACKING_H_
#define TEXTMILL_TESTS_SUPPORT_PACKING_H_

#include <string>
#include <string_view>

namespace textmill {

std::string Gzip(std::string_view text);
std::string Zstd(std::string_view text);

}  // namespace textmill

#endif  // TEXTMILL_TESTS_SUPPORT_PACKING_H_
