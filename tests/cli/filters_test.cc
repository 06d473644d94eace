// The ids here are those that Hugging Face tokenizers gives with the sample's vocabulary.
#include <csignal>

#include "cli/sample_folder.h"

namespace textmill {
namespace {

using testing::HasSubstr;
using FiltersTest = SampleFolderTest;

TEST_F(FiltersTest, CleanAndEncodeGiveTheReferenceRows) {
  EXPECT_EQ(Output("textmill clean news.csv --text title,body --preset ascii"),
            Output("cut -f 2 expected.tsv"));
  EXPECT_EQ(Output("cut -f 2 expected.tsv | gzip | textmill encode --tokenizer vocab.txt"),
            Output("cut -f 3 expected.tsv"));
  EXPECT_EQ(Output("textmill encode news.csv --text 1,2 --clean ascii --tokenizer vocab.txt"),
            Output("cut -f 3 expected.tsv"));
  EXPECT_EQ(Output("cut -f 3 expected.tsv | textmill decode --tokenizer vocab.txt"),
            Output("cut -f 2 expected.tsv"));
}

TEST_F(FiltersTest, RefuseToReadWhatTheyWrite) {
  EXPECT_THAT(Output("echo a >a.txt; textmill clean a.txt 2>&1 >>a.txt || cat a.txt"),
              HasSubstr("a.txt: the input is also the output\na\n"));
}

TEST_F(FiltersTest, GiveOneLineForEachLine) {
  const struct {
    std::string_view script, expected;
  } cases[] = {
      {R"(printf '' | textmill clean)", ""},
      {R"(printf 'A, "b"\r\n\r\n\tC' | textmill clean)", "a b\n\nc\n"},
      {R"(printf 'text\n"a\r\nb"\n' | textmill clean --format csv --preset none)", "a  b\n"},
      {R"(echo a b >corpus.en; textmill clean corpus.en --replacements a c)", "c b\n"},
      {R"(printf 'win\n\n' | textmill encode --tokenizer vocab.txt)", "2 243 3\n2 3\n"},
      {R"(printf '\nwin\n' | textmill encode --tokenizer vocab.txt --no-add-special-tokens)",
       "\n243\n"},
      {R"(echo The mills | textmill encode --tokenizer vocab.txt --tokens)",
       "[CLS] the mill ##s [SEP]\n"},
      {R"(echo Win | textmill encode --tokenizer vocab.txt --no-tokenizer-lowercase)", "2 1 3\n"},
      {R"(echo win | textmill encode --tokenizer vocab.txt --json)", "{\"input_ids\":[2,243,3]}\n"},
      {R"(printf '[2, 243, 3]\n\n' | textmill decode --tokenizer vocab.txt)", "win\n\n"},
      {R"(echo 2 243 | textmill decode --tokenizer vocab.txt --no-skip-special-tokens)",
       "[CLS] win\n"},
  };
  for (const auto& [script, expected] : cases) EXPECT_EQ(Output(script), expected) << script;
}

TEST_F(FiltersTest, EncodeGivesOffsetsAsJson) {
  EXPECT_THAT(Output("echo The mills | textmill encode --tokenizer vocab.txt --offsets"),
              HasSubstr(R"("offset_mapping":[[0,0],[0,3],[4,8],[8,9],[0,0]])"));
}

TEST_F(FiltersTest, EncodeTakesPairsWindowsAndCounts) {
  const struct {
    std::string_view input, flags, expected;
  } cases[] = {
      {R"(win\tthe mills\n)", "--pair 2", "2 243 3 231 173 83 3\n"},
      {R"(the\twin\r\n)", "--text 2 --pair 1 --tokens", "[CLS] win [SEP] the [SEP]\n"},
      {R"(a,b\nwin,the\n)", "--format csv --text a --pair b --json",
       R"({"input_ids":[2,243,3,231,3],"token_type_ids":[0,0,0,1,1]})"
       "\n"},
      {R"(win\tthe mills\n\twin\n)", "--pair 2 --count", "7\n4\n"},
      {R"(the mills\n\n)", "--count --max-length 3", "5\n2\n"},
      {R"(\377\nthe mills\n)", "--max-length 4 --stride 1 --bad-rows skip 2>/dev/null",
       R"({"input_ids":[2,231,173,3],"source_rows":1})"
       "\n"
       R"({"input_ids":[2,173,83,3],"source_rows":1})"
       "\n"},
      {R"(win\twin\nthe mills\twin\n)",
       "--pair 2 --max-length 5 --truncation only_second 2>&1 | grep -o '^2 .*\\|row 1: the first'",
       "2 243 3 243 3\nrow 1: the first\n"},
  };
  for (const auto& [input, flags, expected] : cases) {
    const std::string script = "set +o pipefail; printf '" + std::string(input) +
                               "' | textmill encode --tokenizer vocab.txt " + std::string(flags);
    EXPECT_EQ(Output(script), expected) << script;
  }
}

TEST_F(FiltersTest, AnswerEachLineBeforeTheNextComes) {
  Script script(folder_,
                "textmill clean | textmill encode --tokenizer vocab.txt |"
                " textmill decode --tokenizer vocab.txt");
  for (const auto& [line, answer] : {std::pair{"A\n", "a"}, {"\n", ""}, {"We WIN!\n", "we win"}}) {
    script.Send(line);
    EXPECT_EQ(script.ReadLine(), answer);
  }
  script.CloseInput();
  EXPECT_EQ(script.Wait().status, 0);
}

TEST_F(FiltersTest, PrintTheLinesBeforeABadOneAndNameIt) {
  const struct {
    std::string_view script, out, error;
  } cases[] = {
      {R"(printf 'a\nb\xff\nc\n' | textmill clean)", "a\n", "standard input:2"},
      {R"(printf '243\n2 3x\n' | textmill decode --tokenizer vocab.txt)", "win\n",
       "line 2: \"3x\" is not an id"},
      {"echo 99999999999 | textmill decode --tokenizer vocab.txt", "", "is not an id"},
      {"echo 9999 | textmill decode --tokenizer vocab.txt", "", "line 1: "},
      {"textmill clean news.csv", "", R"("title", "body", "topic")"},
      {"textmill encode --tokenizer absent.txt", "", "absent.txt"},
  };
  for (const auto& [script, out, error] : cases) {
    SCOPED_TRACE(script);
    const Outcome outcome = Run(script);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, out);
    EXPECT_THAT(outcome.err, HasSubstr(error));
  }
}

TEST_F(FiltersTest, CountWhatWasCutSkippedOrRepaired) {
  EXPECT_EQ(Run(R"(printf '\xff\na\n' | textmill clean --bad-rows skip)").err,
            "textmill: bad rows skipped: 1\n");
  EXPECT_EQ(Run(R"(printf '\xff\na\n' | textmill clean --invalid-utf8 replace)").err,
            "textmill: rows repaired: 1\n");
  EXPECT_EQ(Run("echo a b | textmill encode --tokenizer vocab.txt --max-length 3").err,
            "textmill: rows cut: 1\n");
}

TEST_F(FiltersTest, EndQuietlyOnAClosedPipeAndLoudlyOnAFullDisk) {
  const Outcome closed = Run("yes a | (trap '' PIPE; textmill clean) | head -n 1");
  EXPECT_EQ(closed.status, 128 + SIGPIPE);
  EXPECT_EQ(closed.err, "");
  const Outcome full = Run("echo a | textmill clean >/dev/full");
  EXPECT_EQ(full.status, 1);
  EXPECT_EQ(full.err, "textmill: standard output: No space left on device\n");
}

TEST_F(FiltersTest, EscapeControlsOnATerminalAlone) {
  const std::string script = R"(printf 'a\033[2J\xc2\x9b\n' | textmill clean --preset none)";
  EXPECT_EQ(Output(script, Script::kTerminal), "a\\u001B[2J\\u009B\n");
  EXPECT_EQ(Output(script), "a\033[2J\xC2\x9B\n");
}

}  // namespace
}  // namespace textmill
