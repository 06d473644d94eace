#include "clean/patterns.h"

#include <string>

#include "absl/strings/ascii.h"
#include "clean/characters.h"
#include "clean/spots.h"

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

bool IsOneOf(Char c, std::u32string_view set) { return set.contains(c.code); }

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

void RemoveLinks(RowEditor& rows, LinkRule rule, CleanAction action) {
  SpotLinks(rows.run(), rows.spots());
  rows.EditSpots([&](size_t at) {
    const std::string_view text = rows.text();
    if (!StartsLink(text, at, rule)) return at + 1;
    const size_t end = EndOfRun(text, at, [](Char c) { return !c.Is(kSpaceChar); });
    Remove(rows, at, end, action, kLinkMarker);
    return end;
  });
}

void RemoveEmails(RowEditor& rows, CleanAction action) {
  SpotBytes(rows.run(), '@', '@', rows.spots());
  rows.EditRows([&] {
    size_t done = 0;
    rows.ForEachSpot([&](size_t sign) {
      const size_t begin = StartOfMailbox(rows.text(), sign, done);
      if (begin == sign) return sign + 1;
      const size_t end = EndOfDomain(rows.text(), sign + 1);
      if (end != sign + 1) {
        Remove(rows, begin, end, action, kEmailMarker);
        done = end;
      }
      return end;
    });
  });
}

void RemoveNumbers(RowEditor& rows, const CharSet& digits, CleanAction action) {
  SpotCharacters(rows.run(), digits, rows.spots());
  rows.EditSpots([&](size_t at) {
    const std::string_view text = rows.text();
    const size_t end = EndOfNumber(text, at);
    if (end == at) return at + 1;
    if (!CharBefore(text, at).Is(kJoinsWord) && !CharAt(text, end).Is(kJoinsWord)) {
      Remove(rows, at, end, action, kNumberMarker);
    }
    return end;
  });
}

void ExpandMarkers(RowEditor& rows, const CleanOptions& options) {
  const std::string* const placeholders[] = {&options.link_placeholder, &options.email_placeholder,
                                             &options.number_placeholder};
  SpotBytes(rows.run(), kLinkMarker, kNumberMarker, rows.spots());
  rows.EditSpots([&](size_t at) {
    rows.Replace(at, at + 1, *placeholders[static_cast<uint8_t>(rows.text()[at]) - kFirstMarker]);
    return at + 1;
  });
}

}  // namespace textmill::clean
