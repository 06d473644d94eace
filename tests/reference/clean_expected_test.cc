#include <iterator>
#include <sstream>
#include <string>

#include "support/records.h"
#include "support/testing.h"
#include "textmill/cleaner.h"
#include "textmill/dataset.h"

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

TEST(CleanReferenceTest, AsciiGivesThePublishedSumForAgNews) {
  const Cleaner cleaner = Ascii();
  const Dataset dataset = Must(Dataset::FromPaths({DataPath("classify/agnews-test.csv.gz")}));
  const auto reader = Must(dataset.Open({{.columns = {"2", "3"}}}, {.header = false}));
  std::string lines;
  while (const std::optional<Table> table = Must(reader->Next())) {
    const Batch batch = Must(cleaner.CleanBatch(table->columns[0].texts));
    for (size_t row = 0; row < batch.rows(); ++row) lines += Concat(batch.Texts()[row], '\n');
  }
  EXPECT_EQ(Sha256(lines), "3b54598b8624197599dad99f7a75ee66069c9f32384f786f0e121ddc9f960756");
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
