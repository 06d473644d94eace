#include "dataset/numbers.h"

#include <fast_float/fast_float.h>

#include <charconv>

#include "absl/strings/ascii.h"

namespace textmill {
namespace {

template <class Number, class FromChars>
bool Parse(std::string_view text, Number& number, FromChars from_chars) {
  const char* begin = text.data();
  const char* end = begin + text.size();
  while (begin != end && absl::ascii_isspace(*begin)) ++begin;
  while (begin != end && absl::ascii_isspace(end[-1])) --end;
  if (end - begin > 1 && begin[0] == '+' && begin[1] != '-') ++begin;
  const auto [stop, error] = from_chars(begin, end, number);
  return error == std::errc() && stop == end;
}

}  // namespace

bool ReadInt64(std::string_view text, int64_t& number) {
  return Parse(text, number, [](auto&... arguments) { return std::from_chars(arguments...); });
}

bool ReadFloat64(std::string_view text, double& number) {
  return Parse(text, number,
               [](auto&... arguments) { return fast_float::from_chars(arguments...); });
}

}  // namespace textmill
