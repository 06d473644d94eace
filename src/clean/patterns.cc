#include "clean/patterns.h"

#include <string>

#include "absl/strings/ascii.h"
#include "clean/characters.h"

namespace textmill::clean {
namespace {

enum Marker : uint8_t { kLinkMarker = kFirstMarker, kEmailMarker, kNumberMarker };

// Letters with case, their accents and digits. Scripts without case often have no spaces either,
// so their letters may touch a number or an address without being part of it.
constexpr unsigned kJoinsWord = kCased | kAccentChar | kDigitChar;

void Remove(RowEditor& row, size_t begin, size_t end, CleanAction action, Marker marker) {
  if (action == CleanAction::kDrop) {
    row.Drop(begin, end);
    return;
  }
  std::string with;
  if (CharBefore(row.text(), begin).Is(kWordChar)) with += ' ';
  with += static_cast<char>(marker);
  if (CharAt(row.text(), end).Is(kWordChar)) with += ' ';
  row.Replace(begin, end, with);
}

bool IsOneOf(Char c, std::u32string_view set) { return set.find(c.code) != set.npos; }

bool LowercasesToAsciiAlnum(Char c) {
  return c.code < 0x80 ? absl::ascii_isalnum(c.code) : c.code == U'\u212A';  // The Kelvin sign.
}

bool StartsLink(std::string_view text, size_t at, LinkRule rule) {
  if (rule == LinkRule::kHttp) {
    return HasWordAt(text, at, "http") && !CharAt(text, at + 4).Is(kSpaceChar);
  }
  if (HasWordAt(text, at, "http://") || HasWordAt(text, at, "https://")) {
    return !LowercasesToAsciiAlnum(CharBefore(text, at));
  }
  if (rule != LinkRule::kWww || !HasWordAt(text, at, "www.")) return false;
  const Char before = CharBefore(text, at);
  return !before.Is(kJoinsWord) && before.code != '@' && CharAt(text, at + 4).Is(kWordChar);
}

// The start of the name before the @ at `sign`, not before `limit`.
size_t StartOfMailbox(std::string_view text, size_t sign, size_t limit) {
  size_t start = sign;
  for (Char c = CharBefore(text, sign); c.end > limit; c = CharBefore(text, c.begin)) {
    if (c.Is(kJoinsWord) || c.code == '_') {
      start = c.begin;
    } else if (!IsOneOf(c, U".%+-'")) {
      break;
    }
  }
  return start;
}

// The end of the last label that can be a top-level domain, or `begin`.
size_t EndOfDomain(std::string_view text, size_t begin) {
  size_t domain_end = begin;
  for (size_t label = begin;;) {
    const size_t end =
        EndOfRun(text, label, [](Char c) { return c.Is(kJoinsWord) || c.code == '-'; });
    if (end == label) return domain_end;
    const size_t letters_end = EndOfRun(text, label, [](Char c) { return c.Is(kCased); });
    if (label != begin && letters_end >= label + 2) {
      domain_end = HasWordAt(text, label, "xn--") ? end : letters_end;
    }
    if (!HasWordAt(text, end, ".")) return domain_end;
    label = end + 1;
  }
}

// Of digits with single points or commas between them.
size_t EndOfNumber(std::string_view text, size_t begin) {
  return EndOfRun(text, begin, [&](Char c) {
    return c.Is(kDigitChar) ||
           (IsOneOf(c, U".,\u066B\u066C") && CharAt(text, c.end).Is(kDigitChar));
  });
}

}  // namespace

void RemoveLinks(RowEditor& row, LinkRule rule, CleanAction action) {
  const std::string_view text = row.text();
  for (size_t at = 0; at + 4 < text.size(); ++at) {
    // Tested without a branch between them, since each alone is common.
    const bool http = static_cast<int>((text[at] | 0x20) == 'h') & ((text[at + 3] | 0x20) == 'p');
    const bool www = static_cast<int>((text[at] | 0x20) == 'w') & (text[at + 3] == '.');
    if (!(http || www) || !StartsLink(text, at, rule)) continue;
    const size_t end = EndOfRun(text, at, [](Char c) { return !c.Is(kSpaceChar); });
    Remove(row, at, end, action, kLinkMarker);
    at = end - 1;
  }
}

void RemoveEmails(RowEditor& row, CleanAction action) {
  const std::string_view text = row.text();
  size_t done = 0;
  for (size_t sign = 0; (sign = text.find('@', sign)) != std::string_view::npos; ++sign) {
    const size_t begin = StartOfMailbox(text, sign, done);
    const size_t end = EndOfDomain(text, sign + 1);
    if (begin == sign || end == sign + 1) continue;
    Remove(row, begin, end, action, kEmailMarker);
    done = end;
  }
}

void RemoveNumbers(RowEditor& row, CleanAction action) {
  const std::string_view text = row.text();
  const auto is_no_digit = [](Char c) { return !c.Is(kDigitChar); };
  for (size_t at = 0; (at = EndOfRun(text, at, is_no_digit)) < text.size();) {
    const size_t end = EndOfNumber(text, at);
    if (!CharBefore(text, at).Is(kJoinsWord) && !CharAt(text, end).Is(kJoinsWord)) {
      Remove(row, at, end, action, kNumberMarker);
    }
    at = end;
  }
}

void ExpandMarkers(RowEditor& row, const CleanOptions& options) {
  const std::string* const placeholders[] = {&options.link_placeholder, &options.email_placeholder,
                                             &options.number_placeholder};
  const std::string_view text = row.text();
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<uint8_t>(text[at]);
    if (byte >= kFirstMarker) row.Replace(at, at + 1, *placeholders[byte - kFirstMarker]);
  }
}

}  // namespace textmill::clean
