#include "profile/spelled_number.h"

#include <iterator>

namespace textmill::tally {

std::string_view SpelledNumber::Text(char (&storage)[kLongestText]) const {
  char* at = std::end(storage);
  uint64_t rest = digits();
  const auto put_digit = [&] {
    *--at = static_cast<char>('0' + rest % 10);
    rest /= 10;
  };
  for (int i = 0; i < scale(); ++i) put_digit();
  if (scale() != 0) *--at = (word_ & kComma) != 0 ? ',' : '.';
  do {
    put_digit();
  } while (rest != 0);
  if (negative()) *--at = '-';
  return {at, std::end(storage)};
}

}  // namespace textmill::tally
