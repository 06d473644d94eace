#include "dataset/reading.h"

namespace textmill {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(ColumnsTest, FindsColumnsByNameOrPosition) {
  constexpr std::string_view kFile = "Größe,text,TEXT,2019,x,x\na,b,c,d,e,f\n";
  EXPECT_THAT(ReadBytes("a.csv", kFile, Each({"GRÖßE", "text", "TEXT", "2019", "6"})),
              ElementsAre("a|b|c|d|f"));
  EXPECT_THAT(ReadBytes("a.csv", kFile, {{}}), ElementsAre("b"));
  EXPECT_THAT(ReadBytes("a.csv", "body\na\n\n\"\"\n", {{}}), ElementsAre("a", ""));
  EXPECT_THAT(ReadBytes("a.csv", kFile, Each({"Text"})),
              ElementsAre(HasSubstr("columns 2 and 3 are both called \"Text\"")));
  EXPECT_THAT(
      ReadBytes("a.csv", "a,b\x1B\n", Each({"3"})),
      ElementsAre(StartsWith(R"(error: a.csv: no column "3"; the columns are "a", "b\u001B")")));
  EXPECT_THAT(ReadBytes("a.csv", "2,title,body\n", Each({"2"})),
              ElementsAre(HasSubstr("both a position and the name of column 1")));
}

TEST(ColumnsTest, TakesALoneColumnOnlyIfTheDatasetHasNoOther) {
  EXPECT_THAT(ReadBytes("a.jsonl", "{\"id\":7}\n{\"id\":8,\"text\":\"a\"}", {{}}),
              ElementsAre(HasSubstr("\"text\" is not in this row"), "a"));
  const TempDir folder;
  const Strings files = {folder.Write("1.csv", "id,text\n1,a\n"), folder.Write("2.csv", "id\n2\n")};
  EXPECT_THAT(ReadAll(Must(Dataset::FromPaths(files)), {{}}),
              ElementsAre("a", HasSubstr("2.csv: no column \"text\"")));
  EXPECT_THAT(ReadBytes("a.json", "{}", {{}}), ElementsAre());
}

TEST(ColumnsTest, FindsAFieldUnderALongKey) {
  const std::string key(2000, 'k');
  EXPECT_THAT(ReadBytes("a.jsonl", "{\"" + key + "\":{\"a\":1}}", Each({key + ".a"})),
              ElementsAre("1"));
}

TEST(ColumnsTest, JoinsTheCellsThatAreNotEmpty) {
  EXPECT_THAT(ReadBytes("a.csv", "a,b,n\nx,y,1\n,y,2\nx\n,,3\n",
                        {{.columns = {"b", "a"}, .separator = ". "}}),
              ElementsAre("y. x", "y", "x", ""));
  EXPECT_THAT(ReadBytes("a.csv", "a,b\n", {{{"a", "b"}, ColumnType::kInt64}}),
              ElementsAre(StartsWith("error: only text columns can be joined")));
}

TEST(ColumnsTest, ReadsNumbers) {
  const auto read = [](const std::string& cell, ColumnType type, bool decimal_comma = false) {
    return ReadBytes("a.csv", "t;n\nx;" + cell, Each({"n"}, type), {.decimal_comma = decimal_comma})
        .at(0);
  };
  using enum ColumnType;
  EXPECT_EQ(read(" +2 ", kInt64), "2");
  EXPECT_EQ(read("1.0", kInt64), "1");
  EXPECT_EQ(read("TRUE", kInt64), "1");
  EXPECT_EQ(read("9007199254740993", kInt64), "9007199254740993");
  for (const std::string cell : {"", "0.7", "1_0", "9007199254740993.0", "9223372036854775808"}) {
    EXPECT_THAT(read(cell, kInt64), StartsWith("bad: a.csv:2: column \"n\""));
  }
  EXPECT_EQ(read("1e-3", kFloat64), "0.001");
  EXPECT_EQ(read("", kFloat64), "nan");
  EXPECT_EQ(read("NA", kFloat64), "nan");
  EXPECT_THAT(read("0,5", kFloat64), HasSubstr("set decimal_comma"));
  EXPECT_EQ(read("0,5", kFloat64, true), "0.5");
  EXPECT_EQ(read("0,5", kAnyText, true), "0.5");
  EXPECT_EQ(read("0,5", kText, true), "0,5");
  EXPECT_THAT(read("1.234", kFloat64, true), StartsWith("bad:"));
}

TEST(ColumnsTest, ABadRowKeepsItsPlaceWithEmptyCells) {
  const Requests requests = {{{"t"}}, {{"f"}, ColumnType::kFloat64}, {{"i"}, ColumnType::kInt64}};
  const Table table =
      *Must(Must(Dataset::FromBytes("t,f,i\na,1,x\nb,2,3\n", "a.csv").Open(requests))->Next());
  EXPECT_EQ(table.columns[0].texts[0], "");
  EXPECT_EQ(table.columns[0].texts[1], "b");
  EXPECT_THAT(ToVector(table.columns[1].floats), ElementsAre(0, 2));
  EXPECT_THAT(ToVector(table.columns[2].integers), ElementsAre(0, 3));
  EXPECT_EQ(table.Place(1), "a.csv:3");
}

}  // namespace
}  // namespace textmill
