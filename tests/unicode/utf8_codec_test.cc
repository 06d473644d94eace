#include "unicode/utf8_codec.h"

#include <unicode/unistr.h>

#include "support/testing.h"

namespace textmill {
namespace {

TEST(Utf8Test, EncodesAndDecodesEveryCodePointAsIcuDoes) {
  icu::UnicodeString all;
  std::string ours;
  for (char32_t c = 0; c < 0x110000; c = c == 0xD7FF ? 0xE000 : c + 1) {
    all.append(static_cast<UChar32>(c));
    const size_t start = ours.size();
    AppendUtf8(c, ours);
    const char* cursor = ours.data() + start;
    if (DecodeUtf8(cursor) != c || cursor != ours.data() + ours.size()) FAIL() << uint32_t{c};
  }
  std::string expected;
  EXPECT_TRUE(all.toUTF8String(expected) == ours);
}

TEST(Utf8Test, FindsAndReplacesInvalidBytes) {
  const struct {
    std::string_view why, text;
    size_t first;
    std::string_view replaced;
  } cases[] = {
      {"valid", "aé", 3, "aé"},
      {"cut short", "ab\xe2\x82 cd", 2, "ab\uFFFD\uFFFD cd"},
      {"overlong", "\xc0\xaf", 0, "\uFFFD\uFFFD"},
      {"a surrogate", "x\xed\xa0\x80", 1, "x\uFFFD\uFFFD\uFFFD"},
      {"past U+10FFFF", "\xf4\x90\x80\x80", 0, "\uFFFD\uFFFD\uFFFD\uFFFD"},
  };
  for (const auto& [why, text, first, replaced] : cases) {
    SCOPED_TRACE(why);
    EXPECT_EQ(FirstInvalidUtf8(text), first);
    EXPECT_EQ(IsValidUtf8(text), first == text.size());
    EXPECT_EQ(ReplaceInvalidUtf8(text), replaced);
  }
}

}  // namespace
}  // namespace textmill
