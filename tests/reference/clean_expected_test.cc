#include <iterator>
#include <sstream>
#include <string>

#include "support/records.h"
#include "support/testing.h"
#include "textmill/cleaner.h"

namespace textmill {
namespace {

Cleaner Ascii() { return Must(Cleaner::Create({.preset = CleanPreset::kAscii})); }

size_t ExpectField(const Cleaner& cleaner, std::string_view file, std::string_view field) {
  return ForEachRecord(DataPath(Concat("classify/", file)), [&](Json record) {
    EXPECT_EQ(Must(cleaner.Clean(StringOf(record["text"]))), StringOf(record[field]));
  });
}

TEST(CleanReferenceTest, AsciiGivesTheOriginalsText) {
  const Cleaner cleaner = Ascii();
  ForEachSimdTarget([&] {
    EXPECT_EQ(ExpectField(cleaner, "expected-agnews.jsonl.gz", "clean"), 1000);
    EXPECT_EQ(ExpectField(cleaner, "expected-edge.jsonl", "clean"), 98);
    EXPECT_EQ(ExpectField(cleaner, "expected-multilingual.jsonl.gz", "clean"), 314);
  });
}

TEST(CleanReferenceTest, UnicodeKeepsEveryScript) {
  const Cleaner cleaner = Must(Cleaner::Create({.html = false, .stopwords = true}));
  ForEachSimdTarget([&] {
    EXPECT_EQ(ExpectField(cleaner, "expected-edge.jsonl", "clean_unicode"), 98);
    EXPECT_EQ(ExpectField(cleaner, "expected-multilingual.jsonl.gz", "clean_unicode"), 314);
  });
}

TEST(CleanReferenceTest, CustomStopwordsAreLiteralAndLongestFirst) {
  const auto check = [](Json record) {
    for (const CleanPreset preset : {CleanPreset::kAscii, CleanPreset::kUnicode}) {
      const Cleaner cleaner = Must(Cleaner::Create(
          {.preset = preset, .stopword_list = ItemsOf<std::string>(record["stopwords"])}));
      EXPECT_EQ(Must(cleaner.Clean(StringOf(record["text"]))), StringOf(record["right"]));
    }
  };
  EXPECT_EQ(ForEachRecord(DataPath("classify/expected-custom-stopwords.jsonl"), check), 9);
}

TEST(CleanReferenceTest, TheBuiltInStopwordsAreThePublishedOnes) {
  std::istringstream lines(ReadWholeFile(DataPath("classify/stopwords.txt")));
  const Strings published(std::istream_iterator<std::string>(lines), {});
  EXPECT_THAT(*Ascii().options().stopword_list, testing::UnorderedElementsAreArray(published));
}

}  // namespace
}  // namespace textmill
