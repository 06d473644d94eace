#include <algorithm>
#include <random>

#include "findings/reports.h"
#include "profile/render/figures.h"
#include "textmill/profile_render.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr std::string_view kColumnsReport = R"({"filenames":["a.csv"],"number_of_items":12000,
 "column_info":{
  "id":{"cell_types":{"int":9000},"cell_missing":3000,"estimated":{"percentiles":0.01},
   "histogram":{"edges":[0,5,10,15],"counts":[8,0,1]},
   "cell_stats":{"int":{"min":-12345,"max":18446744073709551615,"mean":2.718281,"stdev":null,
    "variance":170141183460469231713240559642174554112,"percentiles":{"50.0":7.0}}}},
  "doc":{"cell_types":{"dict":1},"fields":{"tags":{"cell_types":{"list":3},
   "cell_length_ranges":{"list":{"1-3":1,"3-5":0,"5-5":2}},
   "items":{"cell_types":{"str":4},"class_counts":{"rare":1,"common":3}}}}}}})";

TEST(RenderTest, SummarizesColumnsAndTheirParts) {
  EXPECT_THAT(
      Must(RenderProfileText(kColumnsReport)),
      AllOf(HasSubstr("12,000 rows, 2 columns"), HasSubstr("id  (int)  3,000 missing (25%)"),
            HasSubstr("min -12,345"), HasSubstr("max 18,446,744,073,709,551,615"),
            HasSubstr("median ≈7"), HasSubstr("mean 2.718"), HasSubstr("±1%"),
            HasSubstr("Values: 0 ██  ▁▁ 18,446"), HasSubstr("Length in items: 1 ▄▄██ 5"),
            HasSubstr("doc.tags[]  (str)\n    ▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇▇ 3  common")));
}

TEST(RenderTest, ShowsHintsAndTheRowsThatWereNotSound) {
  constexpr std::string_view kReport = R"({"number_of_items":9,"rows_bad":2,"rows_repaired":1,
    "column_info":{"x":{"cell_types":{"str":9},"hint":"set decimal_comma"}}})";
  for (const auto& output : {RenderProfileText(kReport), RenderProfileHtml(kReport)}) {
    EXPECT_THAT(Must(output), AllOf(HasSubstr("2 rows could not be read"),
                                    HasSubstr("1 row repaired"), HasSubstr("set decimal_comma")));
  }
}

TEST(RenderTest, AHistogramOfIntegersNamesOnlyWhatItsBinsHold) {
  constexpr std::string_view kReport = R"({"column_info":{"x":{"cell_stats":{"int":{"max":4}},
    "histogram":{"edges":[0.0,2.0,4.0,6.0],"counts":[8,0,1]}}}})";
  EXPECT_THAT(Must(RenderProfileText(kReport)), HasSubstr("Values: 0 ██  ▁▁ 4\n"));
  EXPECT_THAT(Must(RenderProfileHtml(kReport)),
              AllOf(HasSubstr("\"0 to 1: 8\""), HasSubstr("\"4: 1\"")));
}

TEST(RenderTest, NeverRoundsAShareToNothingOrToAll) {
  EXPECT_EQ(render::Percent(0), "0%");
  EXPECT_EQ(render::Percent(1e-9), "<0.01%");
  EXPECT_EQ(render::Percent(7.0 / 3080), "0.23%");
  EXPECT_EQ(render::Percent(0.99999), ">99.9%");
  EXPECT_EQ(render::Percent(1), "100%");
}

TEST(RenderTest, PutsFailedFindingsFirst) {
  const std::string report =
      ReportOf({TextsOf({"a", "a", "<br>"})}, {.fail_on = {"html", "duplicates=1"}});
  const std::string text = Must(RenderProfileText(report));
  EXPECT_LT(text.find("✗ HTML: 1 of 3 rows"), text.find("! Duplicates: 1 of 3 rows"));
  EXPECT_THAT(text, HasSubstr("row 1  \"a\"  same as row 0"));
  EXPECT_THAT(Must(RenderProfileHtml(report)), HasSubstr("<b>Failed</b> html: 1 row (33.3%)"));
}

TEST(RenderTest, KeepsControlsAndMarkupFromTheData) {
  const std::string nasty = "<x-y a=\"\">&\x1B[2J\r\a\x7F\u009B\u202E\u202C";
  const std::string name = JsonWriter().Value(nasty).Finish();
  const std::string row = Concat("{", name, ":", name, R"(,"label":)", name, "}\n");
  const Dataset dataset = Dataset::FromBytes(row + row, nasty + ".jsonl");
  const std::string findings = Must(ComputeFindings({dataset, dataset}, {.text = {nasty}}));
  const std::string report =
      Concat(R"({"filenames":[)", name, R"(],"column_info":{)", name, R"(:{"cell_types":{)", name,
             R"(:1},"class_counts":{)", name, R"(:1},"fields":{)", name, R"(:{}}}},"findings":)",
             findings, "}");
  const std::string page = Must(RenderProfileHtml(report));
  EXPECT_THAT(page, Not(HasSubstr("<x-y")));
  EXPECT_THAT(page, HasSubstr("&#60;x-y a=&#34;&#34;&#62;&#38;"));
  for (const std::string& output : {page, Must(RenderProfileText(report))}) {
    EXPECT_THAT(output, HasSubstr(R"(\u001B[2J\r\u0007\u007F\u009B\u202E)"));
    for (const char* control : {"\x1B", "\r", "\a", "\x7F", "\u009B", "\xE2\x80\xAE"}) {
      EXPECT_THAT(output, Not(HasSubstr(control)));
    }
  }
}

TEST(RenderTest, CopesWithManyColumnsLongNamesAndDeepNesting) {
  const std::string long_name(100000, 'n');
  std::string report = Concat(R"({"column_info":{")", long_name, R"(":)");
  for (int depth = 0; depth < 200; ++depth) report += R"({"fields":{"inner":)";
  report += Concat("{}", std::string(400, '}'));
  for (int i = 0; i < 10000; ++i) report += Concat(",\"c", i, R"(":{"cell_types":{"int":1}})");
  report += "}}";
  const std::string text = Must(RenderProfileText(report));
  EXPECT_THAT(text, HasSubstr("… and 10,101 more"));
  EXPECT_LT(text.size(), 20000);
  const std::string page = Must(RenderProfileHtml(report));
  EXPECT_THAT(page, HasSubstr(">c9999<"));
  EXPECT_LT(page.size(), 1000000);
}

TEST(RenderTest, GivesAnErrorOrTextForADamagedReport) {
  EXPECT_THAT(ErrorOf(RenderProfileText("")), HasSubstr("not valid JSON"));
  EXPECT_THAT(ErrorOf(RenderProfileHtml("[1]")), HasSubstr("not a profile"));
  EXPECT_THAT(ErrorOf(RenderProfileText(std::string(5000, '[') + std::string(5000, ']'))),
              HasSubstr("not valid JSON"));
  const std::string findings =
      ReportOf({.dataset = CsvOf("text,label\na,1\na,2\nжук,2\n"),
                .tokenizer = Must(Tokenizer::FromBytes("[UNK]\n[CLS]\n[SEP]\na\n"))});
  std::mt19937 random(5);
  for (int round = 0; round < 2000; ++round) {
    std::string report = round % 2 == 0 ? findings : std::string(kColumnsReport);
    report[random() % report.size()] = "0-9e\"[{x "[random() % 9];
    for (const auto& output : {RenderProfileText(report), RenderProfileHtml(report)}) {
      ASSERT_TRUE(output.ok() ? IsValidUtf8(*output) : absl::IsInvalidArgument(output.status()));
    }
  }
}

TEST(FailOnTest, FailsPastALimitAndNotAtIt) {
  const std::string report = ReportOf({CsvOf("text,label\na,x\nA,x\nb,x\nb,x\nc,y\n")});
  const auto failed = [&](const Strings& rules) { return Must(FailedFindings(report, rules)); };
  EXPECT_THAT(failed({"empty", "duplicates=2", "duplicates=40%", "imbalance=4"}), IsEmpty());
  EXPECT_THAT(failed({"exact_duplicates", " duplicates = 39.9% ", "imbalance=3.5"}),
              ElementsAre("exact_duplicates: 1 row (20%)",
                          "duplicates: 2 rows (40%), over the limit of 39.9%",
                          HasSubstr("has 4 times the rows of the smallest")));
}

TEST(FailOnTest, RefusesARuleThatCouldNeverFail) {
  const std::string report = ReportOf({CsvOf("text,label\na,x\n")});
  const std::pair<std::string, std::string> cases[] = {
      {"duplicate", "no finding is called \"duplicate\"; there are \"leakage\""},
      {"leakage", "needs a second dataset"},
      {"truncated_rows=1%", "needs a tokenizer and \"max_length\""},
      {"empty=0.05", "a share such as 5%"},
      {"empty=", "a share such as 5%"},
      {"empty=nan", "a share such as 5%"},
      {"empty=inf", "a share such as 5%"},
      {"empty=101%", "a share such as 5%"},
      {"imbalance", "as in imbalance=10"},
  };
  for (const auto& [rule, message] : cases) {
    EXPECT_THAT(ErrorOf(FailedFindings(report, {rule})), HasSubstr(message));
  }
  EXPECT_THAT(ErrorOf(FailedFindings(kColumnsReport, {"empty"})), HasSubstr("was not computed"));
}

}  // namespace
}  // namespace textmill
