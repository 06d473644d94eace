#include "cli/sample_folder.h"
#include "core/status.h"
#include "textmill/options.h"

namespace textmill {
namespace {

using testing::HasSubstr;

class DiacriticsCommandTest : public SampleFolderTest {
 protected:
  DiacriticsCommandTest() {
    folder_.Write("gold.txt", gold_);
    folder_.Write("word.txt", "\u0643\u064E\u062A\u064F\u064F\r\n");
  }

  const std::string gold_ = ReadWholeFile(SourcePath("examples/data/arabic.txt")) + "\n";
};

TEST_F(DiacriticsCommandTest, PrintsEachWindowAndReportsRepairs) {
  folder_.Write("tables.json", R"({"letters": ["", "", "\u062A", "\u0643"]})");
  const Outcome outcome =
      Run("textmill diacritics encode word.txt --padding longest --outputs char_ids,labels "
          "--tables tables.json");
  EXPECT_EQ(outcome.out, R"({"char_ids":[[3,2]],"labels":[[1,5]],"source_rows":0,"first_words":0})"
                         "\n");
  EXPECT_EQ(outcome.err, "textmill: marks repaired: 1\n");
}

TEST_F(DiacriticsCommandTest, RestoresWhatItStripped) {
  EXPECT_EQ(Output("textmill diacritics strip <word.txt"), "\u0643\u062A\n");
  for (const std::string flags : {"--max-words 4 --stride 2 --padding longest",
                                  "--tokenizer vocab.txt --max-tokens 6", "--layout flat"}) {
    EXPECT_EQ(
        Output(Concat(
            "textmill diacritics strip gold.txt >bare.txt; textmill diacritics encode gold.txt ",
            flags, " | textmill diacritics restore bare.txt --predictions - ", flags)),
        gold_);
  }
  folder_.Write("p.jsonl", R"({"logits": [[0, 1.5], [0, 1]], "mask": [true, false]})");
  folder_.Write("tables.json", R"({"classes": ["", "\u0652"]})");
  EXPECT_EQ(Output("textmill diacritics restore word.txt --predictions p.jsonl --layout flat "
                   "--tables tables.json"),
            "\u0643\u0652\u062A\n");
}

TEST_F(DiacriticsCommandTest, Scores) {
  folder_.Write("guess.txt", "\u0643\u064E\u062A\u064E\n\n ");
  const std::string command = "textmill diacritics score word.txt guess.txt ";
  EXPECT_THAT(Output(command + "--json"), HasSubstr(R"({"der":[50,0,50,0],"wer":[100,0,100,0],)"));
  EXPECT_THAT(Output(command + "--confusion | tr -s ' '"),
              testing::AllOf(HasSubstr("DER 50.00 0.00 50.00 0.00\n"), HasSubstr("damma 5 0 1 0")));
}

TEST_F(DiacriticsCommandTest, RefusesFilesThatDoNotGoTogether) {
  const std::string restore = "textmill diacritics restore --predictions - ";
  const StringPairs cases = {
      {"textmill diacritics", "name a command; see textmill diacritics --help"},
      {"textmill diacritics score gold.txt word.txt", "line 1: the letters differ"},
      {"head -2 gold.txt | textmill diacritics score gold.txt -", "input ends after line 2"},
      {restore + "gold.txt </dev/null", "the predictions end before row 0"},
      {restore, "cannot both be standard input"},
      {"textmill diacritics encode gold.txt | " + restore + "word.txt", "input:2: there are more"},
      {"textmill diacritics encode gold.txt --stride 4 | " + restore + "gold.txt", "is of row 0"},
      {"textmill diacritics encode gold.txt --stride 4 | " + restore + "gold.txt --stride 5",
       "input:2: this window starts at word 4, but one at word 5 is next"},
      {"echo kataba >latin.txt; textmill diacritics score latin.txt latin.txt", "no Arabic letter"},
      {R"(echo '{"labels": [[1], [1, 2]]}' | )" + restore + "word.txt", "padded to one shape"}};
  for (const auto& [script, message] : cases) {
    const Outcome outcome = Run(script);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace textmill
