// Expected moments and percentiles come from Python's statistics module.
#include "profile/reports.h"

namespace textmill {
namespace {

using testing::HasSubstr;

TEST(ReportTest, GivesEachCsvColumnTheFirstTypeThatFitsAllOfIt) {
  const struct {
    std::string_view why, cells, types;
  } cases[] = {
      {"signs and outer spaces", "1\n+2\n -3 \n", R"({"int":3})"},
      {"the ends of 64 bits", "-9223372036854775808\n18446744073709551615\n", R"({"int":2})"},
      {"an integer past them", "18446744073709551616\n1\n", R"({"float":2})"},
      {"every spelling of a float", "1e3\n.5\n5.\n-inf\n7\n", R"({"float":5})"},
      {"booleans in any case", "True\nFALSE\nNA\n", R"({"bool":2})"},
      {"a boolean among numbers", "true\n1\n", R"({"str":2})"},
      {"NA among numbers is missing", "1\nNA\nnull\n", R"({"int":1})"},
      {"NA among words is a word", "1\nNA\nx\n", R"({"str":3})"},
      {"NA alone is missing", "NA\nn/a\n", "{}"},
      {"a leading zero", "1\n007\n", R"({"str":2})"},
      {"hexadecimal", "0x10\n", R"({"str":1})"},
      {"a date", "2020-01-02\n", R"({"str":1})"},
      {"two points", "1.2.3\n", R"({"str":1})"},
      {"a sign alone", "-\n", R"({"str":1})"},
  };
  for (const auto& [why, cells, types] : cases) {
    EXPECT_EQ(ColumnInfo(ProfileOfFile(Concat("x\n", cells))).Text("x/cell_types"), types) << why;
  }
}

TEST(ReportTest, NumbersThatTurnOutToBeTextKeepTheirSpelling) {
  EXPECT_EQ(
      ColumnInfo(ProfileOfFile("x\n1.50\n1.5\n-0\n1e3\n1.50\nNA\nword\n")).Text("x/class_counts"),
      R"({"-0":1,"1.5":1,"1.50":2,"1e3":1,"NA":1,"word":1})");
}

TEST(ReportTest, NaWordsCanBeMissingInTextToo) {
  EXPECT_EQ(ColumnInfo(ProfileOfFile("x\nNA\nx\n")).Text("x/na_words"), "1");
  const ColumnInfo info(ProfileOfFile("x\nNA\nx\n", {.na_words_missing = true}));
  EXPECT_EQ(info.Text("x/cell_missing"), "1");
  EXPECT_EQ(info.Text("x/na_words"), "absent");
}

TEST(ReportTest, DecimalCommasAreReadOrNamed) {
  const std::string file = "x;y\n0,5;a\n2;b\n1,5e1;c\n";
  EXPECT_THAT(ColumnInfo(ProfileOfFile(file)).Text("x/hint"), HasSubstr("decimal_comma"));
  const ColumnInfo info(ProfileOfFile(file, {.read = {.decimal_comma = true}}));
  EXPECT_EQ(info.Number("x/cell_stats/float/min"), 0.5);
  EXPECT_EQ(info.Number("x/cell_stats/float/max"), 15);
}

TEST(ReportTest, HintsAtRowsThatAreNoData) {
  const struct {
    std::string_view why, file, column, hint;
  } cases[] = {
      {"units", "x\nkg\n1\n2\n4\n", "x", R"(numbers but for \"kg\")"},
      {"marks", "x\n1\n?\n2\n-\n4\n5\n9\n", "x", R"(2 cells such as \"-\")"},
      {"totals", "a,x\np,0.1\nq,0.2\nr,0.4\nAll,0.7\n", "x", "row of totals"},
      {"no header", "3,rain\n1,sun\n", "3", "turn header off"},
      {"years", "2020,2021\n1,2\n", "2020", "absent"},
      {"two ones", "x\n0\n1\n0\n1\n0\n", "x", "absent"},
      {"codes", "x\n007\n1\n2\n4\n", "x", "absent"},
      {"many words", "x\na\nb\n1\n2\n", "x", "absent"},
  };
  for (const auto& [why, file, column, hint] : cases) {
    EXPECT_THAT(ColumnInfo(ProfileOfFile(std::string(file))).Text(Concat(column, "/hint")),
                HasSubstr(hint))
        << why;
  }
  EXPECT_EQ(ColumnInfo(ProfileOfFile("3\n1\n", {.read = {.header = false}})).Text("1/hint"),
            "absent");
}

TEST(ReportTest, MomentsAreRoundedOnce) {
  const ColumnInfo info(
      ProfileOfFile("id,tiny,huge\n"
                    "9007199254740993,1e16,1e200\n"
                    "9007199254740995,1,-1e200\n"
                    "9007199254741000,-1e16,0\n"));
  EXPECT_EQ(info.Text("id/cell_stats/int/min"), "9007199254740993");
  EXPECT_EQ(info.Number("id/cell_stats/int/variance"), 13);
  EXPECT_EQ(info.Number("tiny/cell_stats/float/mean"), 1.0 / 3);
  EXPECT_EQ(info.Text("huge/cell_stats/float/variance"), "null");
  EXPECT_DOUBLE_EQ(info.Number("huge/cell_stats/float/stdev"), 1e200);
}

TEST(ReportTest, SumsOfLargeNaturalNumbersAreExact) {
  std::string file = "x\n";
  for (int row = 0; row < 3001; ++row) file += Concat((uint64_t{1} << 53) - 1 - row, '\n');
  const ColumnInfo info(ProfileOfFile(file));
  EXPECT_EQ(info.Text("x/cell_stats/int/min"), "9007199254737991");
  EXPECT_EQ(info.Number("x/cell_stats/int/mean"), 9007199254739491);
  EXPECT_EQ(info.Number("x/cell_stats/int/variance"), 3001.0 * 3002 / 12);
}

TEST(ReportTest, PercentilesLieBetweenNeighbours) {
  const ColumnInfo info(ProfileOfFile("x,wide\n4,1.7e308\n2,-1.7e308\n1,\n3,\n"));
  EXPECT_EQ(info.Number("x/cell_stats/int/percentiles/0.1"), 1.003);
  EXPECT_EQ(info.Number("x/cell_stats/int/percentiles/25.0"), 1.75);
  EXPECT_EQ(info.Text("x/histogram"), R"({"edges":[1.0,2.0,3.0,4.0,5.0],"counts":[1,1,1,1]})");
  EXPECT_EQ(info.Number("wide/cell_stats/float/percentiles/50.0"), 0);
}

TEST(ReportTest, LengthsCountCodePoints) {
  std::string file = "x\n";
  for (std::string text = "é"; text.size() <= 42; text += "é") file += text + '\n';
  EXPECT_EQ(ColumnInfo(ProfileOfFile(file)).Text("x/cell_length_ranges/str"),
            R"({"1-3":2,"3-5":2,"5-7":2,"7-9":2,"9-11":2,"11-13":2,"13-15":2,"15-17":2,)"
            R"("17-19":2,"19-21":2,"21-21":1})");
}

TEST(ReportTest, JsonKeepsTheTypeOfEachCellAtAnyDepth) {
  const ColumnInfo info(ProfileOfFile(R"({"a": [1, "2", null, [true]], "d": {"k": 1, "k": 2.5}}
{"d": {"late": "007"}, "a": "x", "d": {}}
{"a": NaN}
)",
                                      {}, "rows.jsonl"));
  EXPECT_EQ(info.Text("a/cell_types"), R"({"str":1,"list":1})");
  EXPECT_EQ(info.Text("a/items/cell_types"), R"({"int":1,"str":1,"list":1})");
  EXPECT_EQ(info.Text("a/items/cell_missing"), "1");
  EXPECT_EQ(info.Text("a/items/items/bool_counts"), R"({"false":0,"true":1})");
  EXPECT_EQ(info.Text("d/fields/k/cell_types"), R"({"float":1})");
  EXPECT_EQ(info.Text("d/fields/k/cell_missing"), "1");
  EXPECT_EQ(info.Text("d/fields/late"), "absent");
}

TEST(ReportTest, FilesAsPeopleSaveThemGiveTheCleanReport) {
  const std::string clean = Must(ProfileOfFile("n,word\n1,a\n2,b\n").Report());
  EXPECT_EQ(Must(ProfileOfFile("\xEF\xBB\xBFn;word;\r\n\"1\";a;\r\n;;\r\n2;b;").Report()), clean);
  const TempDir folder;
  const Dataset files = Must(Dataset::FromPaths(
      {folder.Write("b/1.csv", "n,word\n1,a\n"), folder.Write("a/2.CSV", "WORD , N\nb, 2\n")}));
  std::string named = clean;
  named.replace(named.find("[]"), 2, R"(["a/2.CSV","b/1.csv"])");
  EXPECT_EQ(Must(Must(Profile::Of(files)).Report()), named);
}

TEST(ReportTest, BadRowsAreErrorsOrCounted) {
  const std::string file = "a,b\n1,2\n1,2,3\n";
  EXPECT_THAT(ErrorOf(Profile::Of(Dataset::FromBytes(file, "rows.csv"))), HasSubstr("rows.csv:3"));
  EXPECT_THAT(Must(ProfileOfFile(file, {.bad_rows = BadRows::kSkip}).Report()),
              HasSubstr(R"("number_of_items":1,"rows_bad":1)"));
}

TEST(ReportTest, RefusesJsonWhoseKeysNeverEnd) {
  std::string file;
  for (int row = 0; row < 260'000; ++row) file += Concat("{\"", row, "\":null}\n");
  EXPECT_THAT(ErrorOf(Profile::Of(Dataset::FromBytes(file, "rows.jsonl"))),
              HasSubstr("rows.jsonl: a profile can have at most 250000 columns"));
}

TEST(ReportTest, AMonitorStopsThePass) {
  const auto stop = [](const Progress&) { return false; };
  EXPECT_TRUE(absl::IsCancelled(
      Profile::Of(Dataset::FromBytes("a\n1\n", "rows.csv"), {}, {}, stop).status()));
}

}  // namespace
}  // namespace textmill
