#include "core/status.h"

#include <cerrno>
#include <system_error>

#include "core/short_format.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

bool SteersTerminal(char32_t c) {
  const bool control = c < 0x20 || (c >= 0x7F && c < 0xA0);
  const bool reorders = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return control || reorders;
}

absl::StatusCode CodeFor(int error_number) {
  switch (error_number) {
    case ENOENT:
      return absl::StatusCode::kNotFound;
    case EEXIST:
      return absl::StatusCode::kAlreadyExists;
    case EACCES:
    case EPERM:
    case EROFS:
      return absl::StatusCode::kPermissionDenied;
    case ENOMEM:
      return absl::StatusCode::kResourceExhausted;
    case EISDIR:
    case ENOTDIR:
      return absl::StatusCode::kInvalidArgument;
    default:
      return absl::StatusCode::kUnavailable;
  }
}

}  // namespace

absl::Status At(std::string_view place, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), Concat(Printable(place), ": ", MessageOf(status))};
}

absl::Status SystemError(int error_number, std::string_view what) {
  return {CodeFor(error_number),
          Concat(Printable(what), ": ", std::generic_category().message(error_number))};
}

absl::Status Interrupted() { return absl::CancelledError("interrupted"); }

std::string Printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const size_t length = ValidCharLength(text);
    if (length == 0) {
      out += ShortFormat("\\x%02X", static_cast<uint8_t>(text[0]));
      text.remove_prefix(1);
      continue;
    }
    const char* cursor = text.data();
    if (const char32_t c = DecodeUtf8(cursor); SteersTerminal(c)) {
      out += ShortFormat("\\u%04X", static_cast<uint32_t>(c));
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return out;
}

std::string Quote(std::string_view text) {
  constexpr size_t kLongest = 80;
  if (text.size() <= kLongest) return Concat('"', Printable(text), '"');
  return Concat('"', Printable(text.substr(0, CharStartAtOrBefore(text, kLongest))), "...\"");
}

std::string QuoteList(std::span<const std::string> items) {
  constexpr size_t kMostShown = 40;
  std::string out;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i == kMostShown) return Concat(out, " and ", items.size() - i, " more");
    out += Concat(i == 0 ? "" : ", ", Quote(items[i]));
  }
  return out;
}

}  // namespace textmill
