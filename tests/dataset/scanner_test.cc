#include <random>

#include "dataset/scanning.h"

namespace textmill {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

TEST(ScannerTest, GivesCellsWithTheirPlaces) {
  EXPECT_THAT(ScanBytes("a.csv", "a,b\n1,2\n\"x\ny\",\"q\"\"\"\r\n\n,\n3\n4,5,6\n7,\n", {}, true),
              ElementsAre("a.csv:2 1|2", "a.csv:3 x\ny|q\"", "a.csv:7 3|",
                          StartsWith("bad: a.csv:8: too many fields"), "a.csv:9 7|"));
}

TEST(ScannerTest, GivesARunForAFileWithNoRows) {
  const TempDir folder;
  folder.Write("1.csv", "a,b\n");
  folder.Write("2.txt", "x\n");
  Scanner scanner = Must(Scanner::Open(Must(Dataset::FromPaths({folder.Path("*")}))));
  const RowRun* run = Must(scanner.Next());
  EXPECT_EQ(run->rows, 0);
  EXPECT_THAT(ToVector(run->names), ElementsAre("a", "b"));
  run = Must(scanner.Next());
  EXPECT_EQ(run->part, 1);
  EXPECT_EQ(run->Cell(0, 0), "x");
  EXPECT_EQ(Must(scanner.Next()), nullptr);
  EXPECT_EQ(scanner.progress().bytes, 6);
}

TEST(ScannerTest, TakesNoTitleForTheHeaderOfATableWithAnotherDelimiter) {
  const std::string table = "a;b;c\n1;2;3\n4;5;6\n7;8;9\n";
  for (const std::string title : {"Sales\n", "Sales, 2024\nby month\n\n"}) {
    EXPECT_THAT(ScanBytes("a.csv", title + table), ElementsAre(testing::HasSubstr("skip_lines")));
  }
  EXPECT_EQ(ScanBytes("a.csv", "Sales\n" + table, {.skip_lines = 1}).back(), "7|8|9");
  EXPECT_EQ(ScanBytes("a.csv", "text\n" + table, {.delimiter = ","}).back(), "7;8;9");
  EXPECT_EQ(ScanBytes("a.csv", "tags,n\na;b;c,1\nd;e;f,2\ng;h;i,3\n").back(), "g;h;i|3");
}

TEST(ScannerTest, GivesWideRowsByTheDozen) {
  std::string header = "c";
  std::string row = "12345";
  for (int column = 1; column < 10'000; ++column) {
    header += ",c";
    row += ",12345";
  }
  std::string file = header;
  for (int count = 0; count < 200; ++count) file += "\n" + row;
  Scanner scanner = Must(Scanner::Open(Dataset::FromBytes(file, "a.csv")));
  int runs = 0;
  while (Must(scanner.Next()) != nullptr) ++runs;
  EXPECT_LT(runs, 10);
  EXPECT_EQ(scanner.progress().rows, 200);
}

// Tables come from the splitter that takes a record at a time.
TEST(ScannerTest, SplitsAsTablesDo) {
  const std::string_view usual[] = {"1",
                                    "",
                                    "some longer words in a cell that fills half a block",
                                    R"("a,b")",
                                    "\"a\"\"\n\"\"\"",
                                    "\"\"",
                                    "é",
                                    " "};
  const std::string_view odd[] = {"\"", "a\"b", "\r", "\"a\" ", ",", "\n", "\xFF", "\na,b,c\n"};
  std::mt19937 random(5);
  ForEachSimdTarget([&] {
    for (int round = 0; round < 150; ++round) {
      std::string file = "a,b,c\n";
      for (int cell = 0; cell < (round == 0 ? 60'000 : 150); ++cell) {
        if (round % 3 != 2 || cell > 90) file += usual[random() % 8];
        file += random() % 30 == 0 ? odd[random() % 8] : round % 3 == 2 && cell <= 90 ? "x" : "";
        file += cell % 3 != 2 ? "," : random() % 4 == 0 ? "\r\n" : "\n";
      }
      if (round % 3 != 0) std::ranges::replace(file, ',', '\t');
      const ReadOptions options = {.invalid_utf8 = static_cast<InvalidUtf8>(round % 2)};
      ASSERT_EQ(ScanBytes("a.csv", file, options),
                ReadBytes("a.csv", file, Each({"a", "b", "c"}, ColumnType::kAnyText), options))
          << file.substr(0, 3000);
    }
  });
}

TEST(ScannerTest, SplitsShortCellsWithFewQuotesAsTablesDo) {
  std::mt19937 random(6);
  ForEachSimdTarget([&] {
    for (size_t longest = 1; longest < 30; ++longest) {
      std::string file = "a,b,c\n";
      for (int cell = 0; cell < 3000; ++cell) {
        const std::string text(random() % (longest + 1), '7');
        const std::string quoted = '"' + text + (random() % 2 == 0 ? "\"\"\"" : "\"");
        file += random() % 60 == 0 ? quoted : random() % 300 == 0 ? text + '"' : text;
        file += cell % 3 != 2 ? "," : random() % 2 == 0 ? "\r\n" : "\n";
      }
      ASSERT_EQ(ScanBytes("a.csv", file),
                ReadBytes("a.csv", file, Each({"a", "b", "c"}, ColumnType::kAnyText)));
    }
  });
}

}  // namespace
}  // namespace textmill
