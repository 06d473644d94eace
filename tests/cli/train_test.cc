#include "cli/sample_folder.h"

namespace textmill {
namespace {

using TrainCommandTest = SampleFolderTest;

TEST_F(TrainCommandTest, WritesAModelThatTheOtherCommandsRead) {
  const Outcome outcome =
      Run("textmill train news.csv --text title,body --model-type char --out models/c.model");
  EXPECT_THAT(outcome.out, testing::StartsWith("Wrote models/c.model\n"));
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(Output("ls -A models"), "c.model\n");
  EXPECT_EQ(Output("echo a win | textmill encode --tokenizer models/c.model --tokens"),
            "▁ a ▁ w i n\n");
}

TEST_F(TrainCommandTest, FailsInOneLineAndWritesNothing) {
  const Outcome outcome = Run("cut -f 2 expected.tsv | textmill train -");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::MatchesRegex("textmill: vocab_size 8000 is too large[^\n]*\n"));
  EXPECT_EQ(Output("ls -A"), "expected.tsv\nnews.csv\nvocab.txt\n");
}

}  // namespace
}  // namespace textmill
