#include "clean/plain_cleaner.h"

#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

std::u32string Decode(std::string_view text) {
  std::u32string codes;
  for (const char* at = text.data(); at != text.data() + text.size();) codes += DecodeUtf8(at);
  return codes;
}

std::u32string Lowercase(std::string_view text) {
  std::string lower;
  icu::UnicodeString::fromUTF8(text).toLower(icu::Locale::getRoot()).toUTF8String(lower);
  return Decode(lower);
}

bool InCategories(char32_t c, uint32_t mask) { return (U_GET_GC_MASK(c) & mask) != 0; }
bool IsSpace(char32_t c) { return u_isUWhiteSpace(c) || (c >= 0x1C && c <= 0x1F); }

std::u32string WithoutLinks(std::u32string_view text) {
  std::u32string out;
  while (!text.empty()) {
    if (text.starts_with(U"http") && text.size() > 4 && !IsSpace(text[4])) {
      text = {std::ranges::find_if(text, IsSpace), text.end()};
    } else {
      out += text[0];
      text.remove_prefix(1);
    }
  }
  return out;
}

std::u32string WithoutStopwords(std::u32string_view text, const Strings& stopwords) {
  const auto is_word = [&](size_t at) {
    return at < text.size() &&
           (text[at] == '_' || InCategories(text[at], U_GC_L_MASK | U_GC_N_MASK));
  };
  const auto is_boundary = [&](size_t at) { return is_word(at - 1) != is_word(at); };
  const auto match_at = [&](size_t at) -> size_t {
    if (!is_boundary(at)) return 0;
    for (const std::string& word : stopwords) {
      const bool fits =
          static_cast<char32_t>(word[0]) == text[at] && text.substr(at).starts_with(Decode(word));
      if (fits && is_boundary(at + word.size())) return word.size();
    }
    return 0;
  };
  std::u32string out;
  for (size_t at = 0; at < text.size();) {
    if (const size_t size = match_at(at)) {
      for (at += size; at < text.size() && IsSpace(text[at]);) ++at;
    } else {
      out += text[at++];
    }
  }
  return out;
}

std::string BlankAndJoin(std::u32string_view text, bool strip_punctuation, bool ascii_only,
                         bool collapse) {
  std::string out;
  for (char32_t c : text) {
    const bool punctuation =
        (!IsSpace(c) && !InCategories(c, U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) || c == 0xFE0E ||
        c == 0xFE0F || c == 0x20E3;
    if ((strip_punctuation && punctuation) || (ascii_only && c >= 0x80)) c = ' ';
    if (!collapse || !IsSpace(c)) {
      AppendUtf8(c, out);
    } else if (!out.empty() && out.back() != ' ') {
      out += ' ';
    }
  }
  if (collapse && out.ends_with(' ')) out.pop_back();
  return out;
}

constexpr std::string_view kPieces[] = {
    " ",
    " ",
    " ",
    " ",
    "  ",
    "\t",
    "\n",
    "\x0B",
    "\x1C",
    "\u0085",
    "\u00A0",
    "\u3000",
    "\u200B",
    "the",
    "The",
    "a",
    "s",
    "T",
    "don't",
    "DON’T",
    "themselves",
    "themselvesx",
    "between",
    "is",
    "mill",
    "Grain",
    "Z",
    "x",
    "k",
    "7",
    "3.5",
    "_",
    "-",
    ".",
    ", ",
    "'",
    "\\",
    "$",
    "@",
    "`",
    "[",
    "{",
    "/",
    ":",
    "\x7F",
    {"\0", 1},
    "http",
    "HTTP://",
    "https://x.y/",
    "htt",
    "www.",
    "jo@x.org",
    "&amp;",
    "&lt;",
    "&#x130;",
    " #39;",
    ";",
    "<",
    ">",
    "<b>",
    "</p>",
    "<!--",
    "-->",
    "é",
    "É",
    "\u0301",
    "\u0323",
    "İ",
    "\u212A",
    "Σ",
    "ΟΔΟΣ",
    "Ⱥ",
    "ẞ",
    "Ж",
    "и",
    "²",
    "Ⓐ",
    "ﬁ",
    "Ａ",
    "中",
    "文",
    "，",
    "क",
    "\u093F",
    "\u1100",
    "\u1161",
    "𐐀",
    "😀",
    "\u00AD",
    "\u200D",
    "\uFFFC",
    "supercalifragilisticexpialidocious",
    "достопримечательность",
    "................................................................."};

}  // namespace

std::string PlainAscii(std::string_view text, const Strings& stopwords) {
  return BlankAndJoin(WithoutStopwords(WithoutLinks(Lowercase(text)), stopwords), true, true, true);
}

std::string PlainCharacterSteps(std::string_view text, const CleanOptions& options) {
  return BlankAndJoin(*options.lowercase ? Lowercase(text) : Decode(text),
                      *options.strip_punctuation, *options.ascii_only,
                      *options.collapse_whitespace);
}

std::string RandomMarkup(std::mt19937& random, size_t most_pieces) {
  std::string text;
  for (size_t left = random() % (most_pieces + 1); left > 0; --left) {
    text += kPieces[random() % std::size(kPieces)];
    if (random() % 4 == 0) text += ' ';
  }
  return text;
}

}  // namespace textmill
