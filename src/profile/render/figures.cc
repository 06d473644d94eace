#include "profile/render/figures.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/status.h"
#include "unicode/utf8_codec.h"

namespace textmill::render {
namespace {

std::string WithCommas(std::string number) {
  const size_t first = number.starts_with('-') ? 1 : 0;
  for (size_t at = number.size(); at > first + 3;) {
    number.insert(at -= 3, 1, ',');
  }
  return number;
}

// Years look wrong with a comma.
std::string Readable(const std::string& integer) {
  return integer.size() - integer.starts_with('-') <= 4 ? integer : WithCommas(integer);
}

}  // namespace

std::string Rounded(double value, int digits) {
  const double size = std::abs(value);
  if (size >= std::pow(10, digits - 1) && size < 1e15) return Readable(Concat(std::llround(value)));
  char text[32];
  return {text, std::to_chars(text, std::end(text), value, std::chars_format::general, digits).ptr};
}

std::string Grouped(int64_t count) { return WithCommas(std::to_string(count)); }

std::string Counted(int64_t count, std::string_view noun) {
  return Concat(Grouped(count), ' ', noun, count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

std::string Percent(double share) {
  if (share > 0 && share < 0.0001) return "<0.01%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return Rounded(100 * share, share < 0.1 ? 2 : 3) + "%";
}

std::string Figure(const ReportNode& number) {
  constexpr size_t kLongestInteger = 20;
  if (number.kind != ReportNode::Kind::kNumber) return "–";
  const bool whole = number.text.find_first_of(".eE") == std::string::npos;
  if (whole && number.text.size() <= kLongestInteger) return Readable(number.text);
  return Rounded(number.number(), 4);
}

std::string Shown(std::string_view text, size_t most) {
  std::string out;
  for (size_t shown = 0; !text.empty(); ++shown) {
    if (shown == most) return out + "…";
    const std::string_view c = text.substr(0, std::max<size_t>(1, ValidCharLength(text)));
    out += c == "\n" ? "\\n" : c == "\r" ? "\\r" : c == "\t" ? "\\t" : Printable(c);
    text.remove_prefix(c.size());
  }
  return out;
}

}  // namespace textmill::render
