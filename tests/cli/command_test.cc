#include "cli/sample_folder.h"
#include "core/status.h"
#include "textmill/version.h"

namespace textmill {
namespace {

using testing::HasSubstr;
using CommandTest = SampleFolderTest;

TEST_F(CommandTest, GivesItsVersionAndHelp) {
  EXPECT_EQ(Output("textmill --version"), Concat("textmill ", Version(), '\n'));
  const std::string overview = Output("textmill --help");
  for (const std::string name : {"prepare", "batches", "clean", "encode", "decode", "options"}) {
    EXPECT_THAT(overview, HasSubstr("  " + name));
    EXPECT_THAT(Output("textmill " + name + " --help"), HasSubstr("Usage: textmill " + name));
  }
}

TEST_F(CommandTest, RefusesMisuseWithStatusTwo) {
  const struct {
    std::string_view script, error;
  } cases[] = {
      {"textmill", "name a command"},
      {"textmill $'gr\\033nd'", "unknown command \"gr\\u001Bnd\""},
      {"textmill encode", "--tokenizer is required"},
      {"textmill prepare --tokenizer vocab.txt", "FILE is required"},
      {"textmill clean --colour", "--colour"},
      {"textmill clean --preset best", R"("unicode", "ascii", "none")"},
  };
  for (const auto& [script, error] : cases) {
    const Outcome outcome = Run(script);
    EXPECT_EQ(outcome.status, 2) << script;
    EXPECT_THAT(outcome.err, HasSubstr(error));
  }
}

TEST_F(CommandTest, ListsTheOptions) {
  EXPECT_THAT(Output("textmill options"), HasSubstr(R"("decode":[{"name":"skip_special_tokens")"));
  EXPECT_THAT(Output("textmill options --markdown"),
              HasSubstr("| `dtype` | `int64`, `int32` | `\"int64\"` |"));
}

TEST_F(CommandTest, ShowsPaddedBatches) {
  folder_.Write("two.csv", "text,label\nThe mills,0.1\nwin,2\n");
  const std::string command = "textmill batches two.csv --tokenizer vocab.txt --label label ";
  const std::string tables = Output(command);
  EXPECT_THAT(tables, HasSubstr("input_ids, 2 x 5:\n 2 231 173 83 3\n 2 243   3  0 0\n"));
  EXPECT_THAT(tables, HasSubstr("attention_mask, 2 x 5:\n 1 1 1 1 1\n 1 1 1 0 0\n"));
  const std::string json = Output(command + "--json --keep-text --label-type float");
  EXPECT_THAT(json, HasSubstr(R"("input_ids":[[2,231,173,83,3],[2,243,3,0,0]])"));
  EXPECT_THAT(json, HasSubstr(R"("labels":[0.1,2])"));
  EXPECT_THAT(json, HasSubstr(R"("text":["The mills","win"])"));
  EXPECT_THAT(json, HasSubstr(R"("counters":{"tokens":8,"unknown_tokens":0,"rows_cut":0,)"));
  EXPECT_EQ(Output(command + "--json --batch-size 1 | wc -l"), "1\n");
  EXPECT_EQ(Output(command + "--json --batch-size 1 --count 0 | wc -l"), "2\n");
}

TEST_F(CommandTest, TheExamplesGiveTheReferenceRows) {
  EXPECT_EQ(Output("example_main_job_c vocab.txt news.csv"), Output("cat expected.tsv"));
  EXPECT_EQ(Output("example_main_job_cpp vocab.txt news.csv"), Output("cat expected.tsv"));
  EXPECT_EQ(Output("example_encode_c vocab.txt 'The mills'"), "2 231 173 83 3\n");
}

}  // namespace
}  // namespace textmill
