#ifndef TEXTMILL_TESTS_CLI_SAMPLE_FOLDER_H_
#define TEXTMILL_TESTS_CLI_SAMPLE_FOLDER_H_

#include <string>
#include <string_view>

#include "support/programs.h"
#include "support/testing.h"

namespace textmill {

// Runs scripts in a folder that has the sample's news.csv and vocab.txt, and expected.tsv.
class SampleFolderTest : public testing::Test {
 protected:
  SampleFolderTest() {
    folder_.Write("news.csv", ReadWholeFile(SourcePath("examples/data/news.csv")));
    folder_.Write("vocab.txt", ReadWholeFile(SourcePath("examples/data/vocab.txt")));
    folder_.Write("expected.tsv", ReadWholeFile(SourcePath("tests/embed/expected.tsv")));
  }

  Outcome Run(std::string_view script) const { return RunScript(folder_, script); }

  // What a script that must succeed prints.
  std::string Output(std::string_view script, Script::Output output = Script::kPipe) const {
    const Outcome outcome = RunScript(folder_, script, output);
    EXPECT_EQ(outcome.status, 0) << script << '\n' << outcome.err;
    return outcome.out;
  }

  TempDir folder_;
};

}  // namespace textmill

#endif  // TEXTMILL_TESTS_CLI_SAMPLE_FOLDER_H_
