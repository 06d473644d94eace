#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unistd.h>

#include <random>
#include <set>

#include "findings/reports.h"
#include "profile/findings/scripts.h"

namespace textmill {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(FindingsTest, FindsALabelColumnThatStartsLateAmongLongRows) {
  std::string file = "text,label\n";
  for (int row = 0; row < 900; ++row) file += std::string(3000, 'a') + (row < 600 ? ",\n" : ",x\n");
  EXPECT_EQ(FindingsOf({.dataset = CsvOf(file)})["label"].text, "label");
}

TEST(FindingsTest, MatchesTextsExactlyAndWithCaseAndSpacingFolded) {
  const auto found =
      FindingsOf({.dataset = TextsOf({"Wool mill", "wool\u00A0 MILL\n", "Wool mill", "woolmill", "",
                                      " ", "ΟΔΟΣ İ", "οδος i\u0307"}),
                  .against = TextsOf({"other", " WOOL MILL", "woolmill", "", "woolmill"})});
  EXPECT_THAT(ExampleRows(found["exact_duplicates"]), ElementsAre(2));
  EXPECT_EQ(found["duplicates"]["count"].count(), 3);
  EXPECT_EQ(found["duplicates"]["texts"].count(), 2);
  EXPECT_THAT(ExampleRows(found["duplicates"]), ElementsAre(1, 7));
  EXPECT_THAT(ExampleRows(found["duplicates"], "same_as"), ElementsAre(0, 6));
  EXPECT_THAT(ExampleRows(found["empty"]), ElementsAre(4, 5));
  EXPECT_THAT(ExampleRows(found["exact_leakage"]), ElementsAre(2, 4));
  EXPECT_THAT(ExampleRows(found["leakage"]), ElementsAre(1, 2, 4));
  EXPECT_THAT(ExampleRows(found["leakage"], "dataset_row"), ElementsAre(0, 3, 3));
  EXPECT_EQ(found["leakage"]["dataset_rows"].count(), 4);
  EXPECT_DOUBLE_EQ(found["leakage"]["share"].number(), 0.6);
  EXPECT_EQ(found["leakage"]["examples"].items[0]["place"].text, "a.jsonl:2");
}

TEST(FindingsTest, TellsTheTwoTextsOfAPairApart) {
  const auto found = FindingsOf({CsvOf("sentence1,sentence2\na b,c\na,b c\nc,a b\nA b ,C\nd,\n")});
  EXPECT_THAT(ExampleRows(found["duplicates"]), ElementsAre(3));
  EXPECT_THAT(ExampleRows(found["empty"]), ElementsAre(4));
}

TEST(FindingsTest, CountsLabelsAndTheirConflicts) {
  const auto found =
      FindingsOf({CsvOf("text,label\nx,\nx,1\nx,1.0\nX,2\nx,1\ny,1\ny, 1\nz,2\nz,3\n")});
  EXPECT_EQ(Listed(found["imbalance"]["counts"]), "1:5 2:2 3:1");
  EXPECT_EQ(found["imbalance"]["ratio"].number(), 5);
  EXPECT_THAT(ExampleRows(found["imbalance"]), ElementsAre(8, 3, 1));
  EXPECT_THAT(ExampleRows(found["missing_labels"]), ElementsAre(0));
  EXPECT_EQ(found["label_conflicts"]["count"].count(), 7);
  EXPECT_THAT(ExampleRows(found["label_conflicts"]), ElementsAre(3, 8));
  EXPECT_THAT(ExampleRows(found["label_conflicts"], "same_as"), ElementsAre(1, 7));
  EXPECT_EQ(found["exact_label_conflicts"]["count"].count(), 2);
  EXPECT_EQ(Listed(FindingsOf({CsvOf("text,label\na,x\nb,x\nc,X\n")})["imbalance"]["counts"]),
            "x:2 X:1");
}

TEST(FindingsTest, FindsDamagedTextAndLeavesSoundText) {
  const struct {
    std::string_view finding;
    Strings damaged, sound;
  } cases[] = {
      {"html",
       {"a<br>b", "<a href='x'>y", "R&amp;D", "it&#39;s", "it #39;s", "<!-- c -->"},
       {"a < b; c > d", "vector<int>", "R&D; more", "I <3 you", "rank #9; next"}},
      {"misdecoded",
       {"cafÃ©", "Ã©tÃ©", "CAFÃ‰", "voilÃ\u00A0 tout", "Â£5", "itâ€™s", "ï»¿id", "ðŸ˜€", "a\uFFFD",
        "it\u0092s", "ÐŸÑ€Ð¸", "ä¸\u00ADæ–‡", "byÅ‚"},
       {"café", "„groß“", "IRMÃ”", "«\u00A0café\u00A0»", "café…»", "SÃO", "VÝŠÍŠ", "Úžas", "Â",
        "中文", "âme"}},
  };
  for (const auto& [finding, damaged, sound] : cases) {
    for (const bool is_damaged : {true, false}) {
      for (const std::string& text : is_damaged ? damaged : sound) {
        EXPECT_EQ(FindingsOf({TextsOf({text})})[finding]["count"].count(), is_damaged) << text;
      }
    }
  }
}

TEST(FindingsTest, AnExampleShowsThePlaceOfTheDamage) {
  const std::string filler(500, 'x');
  const auto found = FindingsOf({TextsOf({filler + "<br>" + filler + "Ã©" + filler})});
  EXPECT_THAT(found["html"]["examples"].items[0]["text"].text, HasSubstr("x<br>x"));
  EXPECT_THAT(found["misdecoded"]["examples"].items[0]["text"].text, HasSubstr("xÃ©x"));
  EXPECT_LT(found["html"]["examples"].items[0]["text"].text.size(), 210);
}

TEST(FindingsTest, GivesEachRowItsMainScript) {
  const auto found = FindingsOf({TextsOf({"mill", "été", "the word мир", "Привет, Bob", "123 …",
                                          "我用 iPad", "東京都の天気", "大韓民國 만세", "مرحبا"})});
  EXPECT_EQ(Listed(found["other_scripts"]["counts"]),
            "Latin:3 Han:1 Japanese:1 Hangul:1 Cyrillic:1 Arabic:1");
  EXPECT_THAT(ExampleRows(found["other_scripts"]), ElementsAre(3, 5, 6, 7, 8));
}

TEST(FindingsTest, TheScriptTableAgreesWithIcuOnLettersThatBothKnow) {
  for (UChar32 c = 0; c < 0x110000; ++c) {
    const findings::Script ours = findings::ScriptOf(c);
    if (ours == findings::kNoScript || ours == findings::kJapanese || !u_isdefined(c)) continue;
    UErrorCode error = U_ZERO_ERROR;
    ASSERT_EQ(findings::ScriptName(ours), uscript_getName(uscript_getScript(c, &error))) << c;
  }
}

TEST(FindingsTest, ChoosesTheColumnsThatAUserWould) {
  const struct {
    std::string name, content, text, pair, label;
  } cases[] = {
      {"a.csv", "id,Text,notes,Category\n1,hi,a long note on it,x\n", "Text", "", "Category"},
      {"a.csv", "id,title,body,topic\n1,Rovers win it,A late goal did,sport\n", "title body", "",
       "topic"},
      {"a.csv", "premise,hypothesis,label\na,b,0\n", "premise", "hypothesis", "label"},
      {"a.csv", "source,target\nThe cat sat down,Le chat est assis\n", "source target", "", ""},
      {"a.csv", "review,target\nA very fine mill,0.5\n", "review", "", ""},
      {"a.csv", "when,code,word\n2020-01-02 10:11 +01 00,a1,millstone\n", "word", "", ""},
      {"a.csv", "code,句\nabcdefghijklmnopqrstuvwxyzabcdefghijklmn,今日はとても良い天気です\n",
       "句", "", ""},
      {"a.jsonl", R"({"tags":["a b c d"],"doc":{"body":"one two three"},"n":1})", "doc.body", "",
       ""},
      {"a.txt", "a line\n", "text", "", ""},
  };
  for (const auto& [name, content, text, pair, label] : cases) {
    SCOPED_TRACE(content);
    const auto found = FindingsOf({Dataset::FromBytes(content, name)});
    EXPECT_EQ(Listed(found["text"]), text);
    EXPECT_EQ(Listed(found["pair"]), pair);
    EXPECT_EQ(found["label"].text, label);
  }
  EXPECT_FALSE(FindingsOf({CsvOf("text,label\na,b\n")}, {.label = ""})["imbalance"]);
  EXPECT_THAT(ErrorOf(ComputeFindings({CsvOf("a,b\n1,2\n")})), HasSubstr("option \"text\""));
}

TEST(FindingsTest, ReadsAPipeOnce) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  ASSERT_EQ(write(ends[1], "a\nb\na\n", 6), 6);
  close(ends[1]);
  const auto found = FindingsOf({.dataset = Must(Dataset::FromPaths({Concat("/dev/fd/", ends[0])})),
                                 .read = {.format = Format::kText}});
  close(ends[0]);
  EXPECT_EQ(Listed(found["text"]), "text");
  EXPECT_THAT(ExampleRows(found["duplicates"]), ElementsAre(2));
}

TEST(FindingsTest, StopsAtABadRowOrLeavesItOut) {
  const Dataset broken = CsvOf("text,label\na,1\nb,1,extra\na,1\n");
  EXPECT_THAT(ErrorOf(ComputeFindings({broken})), HasSubstr("a.csv:3: too many fields"));
  const auto found = FindingsOf({.dataset = broken, .bad_rows = BadRows::kSkip});
  EXPECT_EQ(found["rows"].count(), 2);
  EXPECT_EQ(found["bad_rows"].count(), 1);
  EXPECT_EQ(found["empty"]["count"].count(), 0);
  EXPECT_THAT(ExampleRows(found["duplicates"]), ElementsAre(2));
}

TEST(FindingsTest, RefusesWhatItCannotDoBeforeItReads) {
  const Monitor never = [](const Progress&) { return false; };
  const Dataset dataset = TextsOf({"a"});
  EXPECT_THAT(ErrorOf(ComputeFindings({dataset}, {.max_length = 8}, never)),
              HasSubstr("needs a tokenizer"));
  EXPECT_THAT(ErrorOf(ComputeFindings({dataset}, {.fail_on = {"leakage"}}, never)),
              HasSubstr("was not computed"));
  EXPECT_THAT(ErrorOf(ComputeFindings({dataset, CsvOf("a,b\n1,2\n")}, {}, never)),
              HasSubstr("a.csv: no column \"text\""));
  EXPECT_EQ(ErrorOf(ComputeFindings({dataset}, {}, never)), "interrupted");
}

TEST(FindingsTest, AgreesWithPlainSetsOnAnyThreadsAndSimdTarget) {
  const std::pair<std::string_view, std::string_view> kLetters[] = {
      {"a", "a"}, {"A", "a"}, {"b", "b"}, {"É", "é"},  {"é", "é"},      {"Ж", "ж"},
      {"K", "k"}, {"k", "k"}, {" ", " "}, {"\t", " "}, {"\u3000", " "}, {"語", "語"}};
  const std::string stem(70, 'x');
  std::mt19937 random(7);
  Strings texts(40000);
  std::set<std::string> exact;
  std::set<std::string> folded;
  for (std::string& text : texts) {
    text = stem.substr(random() % 2 * 69);
    std::string plain = text;
    for (size_t count = random() % 8; count > 0; --count) {
      const auto& [letter, lower] = kLetters[random() % std::size(kLetters)];
      text += letter;
      if (lower != " " || plain.back() != ' ') plain += lower;
    }
    if (plain.back() == ' ') plain.pop_back();
    exact.insert(text);
    folded.insert(plain);
  }
  FindingsInput input{.dataset = TextsOf(texts),
                      .against = TextsOf({texts[5], "y"}),
                      .tokenizer = Must(Tokenizer::Load(SourcePath("examples/data/vocab.txt")))};
  const auto found = FindingsOf(input);
  EXPECT_EQ(found["exact_duplicates"]["count"].count(), texts.size() - exact.size());
  EXPECT_EQ(found["duplicates"]["count"].count(), texts.size() - folded.size());
  const std::string report = ReportOf(input);
  input.threads = 3;
  ForEachSimdTarget([&] { EXPECT_EQ(ReportOf(input), report); });
}

}  // namespace
}  // namespace textmill
