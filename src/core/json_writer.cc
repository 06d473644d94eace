#include "core/json_writer.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/short_format.h"
#include "unicode/utf8_codec.h"

namespace textmill {

JsonWriter& JsonWriter::Raw(std::string_view json) {
  const bool first = out_.empty() || out_.back() == '{' || out_.back() == '[' || out_.back() == ':';
  if (!first) out_ += ',';
  out_ += json;
  return *this;
}

JsonWriter& JsonWriter::Value(std::string_view text) {
  if (!IsValidUtf8(text)) return Value(ReplaceInvalidUtf8(text));
  Raw("\"");
  const auto needs_escape = [](char c) {
    return (static_cast<uint8_t>(c) < 0x20) | (c == '"') | (c == '\\');
  };
  for (const char *at = text.data(), *end = at + text.size();;) {
    const char* const stop = std::find_if(at, end, needs_escape);
    out_.append(at, stop);
    if (stop == end) break;
    const char c = *stop;
    at = stop + 1;
    if (c == '\n') {
      out_ += "\\n";
    } else if (static_cast<uint8_t>(c) < 0x20) {
      out_ += ShortFormat("\\u%04x", c);
    } else {
      (out_ += '\\') += c;
    }
  }
  return End('"');
}

JsonWriter& JsonWriter::Value(double number) {
  if (!std::isfinite(number)) return Value(std::monostate());
  char digits[32];
  return Raw({digits, std::to_chars(digits, std::end(digits), number).ptr});
}

JsonWriter& JsonWriter::Float(double number) {
  const std::string text = JsonWriter().Value(number).Finish();
  return Raw(text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text);
}

}  // namespace textmill
