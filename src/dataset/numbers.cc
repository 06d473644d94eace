#include "dataset/numbers.h"

#include <fast_float/fast_float.h>

#include <charconv>

#include "absl/strings/ascii.h"

namespace textmill {
namespace {

template <class Number, class FromChars>
std::optional<Number> Parse(std::string_view text, FromChars from_chars) {
  const char* begin = text.data();
  const char* end = begin + text.size();
  while (begin != end && absl::ascii_isspace(*begin)) ++begin;
  while (begin != end && absl::ascii_isspace(end[-1])) --end;
  if (end - begin > 1 && begin[0] == '+' && begin[1] != '-') ++begin;
  Number number{};
  const auto [stop, error] = from_chars(begin, end, number);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

}  // namespace

std::optional<int64_t> ParseInt64(std::string_view text) {
  return Parse<int64_t>(text, [](auto&... arguments) { return std::from_chars(arguments...); });
}

std::optional<double> ParseFloat64(std::string_view text) {
  return Parse<double>(text,
                       [](auto&... arguments) { return fast_float::from_chars(arguments...); });
}

}  // namespace textmill
