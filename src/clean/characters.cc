#include "clean/characters.h"

namespace textmill::clean {
namespace {

#include "clean/tables/characters.inc"

}  // namespace

static_assert(kFlags.blocks[0] == 0);

constinit const CodePointTable<uint16_t> kCharFlags = kFlags;
constinit const CodePointTable<int32_t> kCharLowercaseStep = kLowercaseStep;
constinit const CodePointTable<uint16_t> kCharBaseLetter = kBaseLetter;

char32_t LowercaseSigma(std::string_view text, Char c) {
  Char before = CharBefore(text, c.begin);
  while (before.Is(kCaseIgnorable)) before = CharBefore(text, before.begin);
  const size_t after = EndOfRun(text, c.end, [](Char next) { return next.Is(kCaseIgnorable); });
  return before.Is(kCased) && !CharAt(text, after).Is(kCased) ? U'ς' : U'σ';
}

void AppendLowercase(std::string_view text, Char c, std::string& out) {
  AppendUtf8(c.code == U'Σ' ? LowercaseSigma(text, c) : c.code + kLowercaseStep[c.code], out);
  if (c.code == U'İ') AppendUtf8(U'\u0307', out);
}

}  // namespace textmill::clean
