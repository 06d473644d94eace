#include <unistd.h>

#include "dataset/reading.h"
#include "textmill/reader.h"

namespace textmill {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(DatasetTest, ReadsTheMatchesOfPatternsInOrder) {
  const TempDir dir;
  dir.Write("b.csv", "label,TEXT,more\n2,b,x\n");
  dir.Write("a.csv", "text,label\na,1\n");
  dir.Write("empty.jsonl", "");
  const std::string last = dir.Write("[c].jsonl", R"({"label": 3, "text": "c"})");
  const Dataset dataset = Must(Dataset::FromPaths({dir.Path("*.csv"), dir.Path("e*"), last}));
  EXPECT_TRUE(dataset.rereadable());
  EXPECT_THAT(ReadAll(dataset, Each({"text", "label"})), ElementsAre("a|1", "b|2", "c|3"));
  EXPECT_THAT(ReadAll(dataset, Each({"1", "2"})), ElementsAre("a|1", "b|2", "c|3"));
  EXPECT_THAT(Must(dataset.ColumnNames()), ElementsAre("text", "label", "TEXT", "more"));
}

TEST(DatasetTest, SaysWhyAPathCannotBeRead) {
  const TempDir dir;
  for (const std::string name : {"a.csv", "*.csv", "none/*.csv"}) {
    EXPECT_TRUE(absl::IsNotFound(Dataset::FromPaths({dir.Path(name)}).status())) << name;
  }
  EXPECT_THAT(ErrorOf(Dataset::FromPaths({dir.Path("**/a.csv")})), HasSubstr("not supported"));
  EXPECT_THAT(ReadAll(Must(Dataset::FromPaths({dir.path()})), {{}}),
              ElementsAre(HasSubstr("is a folder")));
  EXPECT_THAT(ReadBytes("corpus.en", "a", {{}}), ElementsAre(HasSubstr("set format")));
}

TEST(DatasetTest, YieldsSmallTablesThatOutliveTheReader) {
  std::string content;
  for (int i = 0; i < 50'000; ++i) content += std::to_string(i) + std::string(80, ' ') + "\n";
  auto reader = Must(Dataset::FromBytes(content, "a.txt").Open({{{}, ColumnType::kInt64}, {}}));
  std::vector<Table> tables;
  while (auto table = Must(reader->Next())) tables.push_back(*std::move(table));
  EXPECT_EQ(reader->progress().rows, 50'000);
  EXPECT_EQ(reader->progress().bytes, content.size());
  EXPECT_EQ(reader->progress().total_bytes, content.size());
  reader.reset();
  EXPECT_GE(tables.size(), 4);
  for (const Table& table : tables) {
    EXPECT_EQ(table.columns[0].integers[0], table.first_row);
    EXPECT_EQ(table.lines[0], table.first_row + 1);
    EXPECT_EQ(table.columns[1].texts[0], std::to_string(table.first_row) + std::string(80, ' '));
  }
}

// One thread writes and reads, so a reader that waited for more would hang.
TEST(DatasetTest, YieldsRowsAsSoonAsAPipeHasThem) {
  const struct {
    Format format;
    std::string_view first, second;
  } cases[] = {
      {Format::kText, "a\nb", "c\n"},
      {Format::kCsv, "text,n\na,1\n\"b", "c\",2\n"},
      {Format::kTsv, "text\tn\na\t1\nb", "c\t\"\"\"\"\n"},
      {Format::kJsonLines, "{\"text\":\"a\"}\n{\"text\":\"b", "c\"}\n"},
  };
  for (const auto& [format, first, second] : cases) {
    int ends[2];
    ASSERT_EQ(pipe(ends), 0);
    ASSERT_EQ(write(ends[1], first.data(), first.size()), first.size());
    const Dataset dataset = Must(Dataset::FromPaths({"/dev/fd/" + std::to_string(ends[0])}));
    const auto reader = Must(dataset.Open({{}}, {.format = format}));
    EXPECT_THAT(RowsOf(*Must(reader->Next())), ElementsAre("a"));
    ASSERT_EQ(write(ends[1], second.data(), second.size()), second.size());
    EXPECT_THAT(RowsOf(*Must(reader->Next())), ElementsAre("bc"));
    close(ends[1]);
    EXPECT_FALSE(Must(reader->Next()).has_value());
    EXPECT_FALSE(dataset.rereadable());
    EXPECT_THAT(ErrorOf(dataset.Open({{}})), HasSubstr("only once"));
    close(ends[0]);
  }
}

Reader OpenWithABadRow(BadRows policy) {
  return Must(Reader::Open(Dataset::FromBytes("a,b\nw,x\n1,2,3\ny,z\n", "a.csv"),
                           {.text = {"a", "b"}, .bad_rows = policy}));
}

TEST(ReaderTest, StopsAtABadRowAfterThoseBeforeIt) {
  Reader reader = OpenWithABadRow(BadRows::kError);
  const Batch batch = *Must(reader.Next());
  ASSERT_EQ(batch.rows(), 1);
  EXPECT_EQ(batch.Texts()[0], "w x");
  EXPECT_THAT(ErrorOf(reader.Next()), HasSubstr("a.csv:3: too many fields"));
  EXPECT_THAT(ErrorOf(reader.Next()), HasSubstr("a.csv:3: too many fields"));
}

TEST(ReaderTest, SkipsOrFlagsBadRowsAndCountsThem) {
  const Batch skipped = *Must(OpenWithABadRow(BadRows::kSkip).Next());
  EXPECT_THAT(ToVector(skipped.Values<int64_t>("source_rows")), ElementsAre(0, 2));
  EXPECT_EQ(skipped.Texts()[1], "y z");
  EXPECT_EQ(skipped.counter("rows_skipped"), 1);

  const Batch flagged = *Must(OpenWithABadRow(BadRows::kFlag).Next());
  EXPECT_THAT(ToVector(flagged.Values<uint8_t>("bad_rows")), ElementsAre(0, 1, 0));
  EXPECT_EQ(flagged.Texts()[1], "");
  EXPECT_EQ(flagged.counter("rows_flagged"), 1);
}

}  // namespace
}  // namespace textmill
