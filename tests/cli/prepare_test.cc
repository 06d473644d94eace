#include <chrono>
#include <csignal>
#include <filesystem>
#include <thread>

#include "cli/sample_folder.h"

namespace textmill {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class PrepareCommandTest : public SampleFolderTest {
 protected:
  static std::string Prepare(const std::string& more) {
    return "textmill prepare news.csv --text title,body --label topic --tokenizer vocab.txt " +
           more;
  }

  std::string FirstPreparedText(const std::string& flags) const {
    Output(Prepare("--keep-text " + flags));
    return Output("textmill batches prepared --keep-text --batch-size 1 --json");
  }

  // Whether the folder `parent` comes to hold something.
  bool WaitForWork() const {
    for (int tries = 0; tries < 6000; ++tries) {
      if (!std::filesystem::is_empty(folder_.Path("parent"))) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
  }
};

TEST_F(PrepareCommandTest, StoresTheReferenceIds) {
  Output(Prepare("--clean ascii --out set"));
  EXPECT_EQ(Output("cut -f 3 expected.tsv"),
            Output("textmill batches set --batch-size 1 --count 0 --json |"
                   " grep -oP '\"input_ids\":\\[\\[\\K[^]]*' | tr , ' '"));
}

TEST_F(PrepareCommandTest, EndsWithASummary) {
  const std::string summary = Output(Prepare("--clean ascii --max-length 4 --test-size 0.25"));
  EXPECT_THAT(summary, ContainsRegex("24 +rows\n +96 +tokens\n +0 +unknown tokens \\(0.00%\\)"));
  EXPECT_THAT(summary, ContainsRegex("24 +rows cut"));
  EXPECT_THAT(summary, ContainsRegex("train +test +class\n +6 +2 +0 = \"business\"\n"));
  EXPECT_THAT(Output(Prepare("--json")), HasSubstr(R"("rows":24)"));
  EXPECT_THAT(Output(Prepare("--replacements '^Rain.*' ''")), ContainsRegex("1 +rows emptied"));
}

TEST_F(PrepareCommandTest, CleansOnlyAsAsked) {
  EXPECT_THAT(FirstPreparedText(""), HasSubstr("Rovers win the cup A late goal ends the final."));
  EXPECT_THAT(FirstPreparedText("--lowercase"), HasSubstr("cup a late goal ends the final."));
  folder_.Write("words.txt", "rovers\ngoal\n");
  EXPECT_THAT(FirstPreparedText("--clean ascii --extra-stopwords @words.txt --keep-words the"),
              HasSubstr("\"win the cup late ends the final\""));
}

TEST_F(PrepareCommandTest, ShowsProgressOnATerminalAlone) {
  EXPECT_THAT(Output(Prepare(""), Script::kTerminal), ContainsRegex("\r[0-9]+ rows, 0 MB"));
  EXPECT_EQ(Run(Prepare("")).err, "");
}

TEST_F(PrepareCommandTest, NamesBadRowsAndKeepsLabelsPrintable) {
  folder_.Write("bad.csv", "text,label\nwin,\033[2J\na,b,c\n");
  const std::string command = "textmill prepare bad.csv --label label --tokenizer vocab.txt";
  const Outcome stopped = Run(command);
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.err, HasSubstr("bad.csv:3"));
  EXPECT_FALSE(std::filesystem::exists(folder_.Path("prepared")));
  const std::string summary = Output(command + " --bad-rows skip");
  EXPECT_THAT(summary, ContainsRegex("1 +bad rows skipped"));
  EXPECT_THAT(summary, HasSubstr("bad.csv:3"));
  EXPECT_THAT(summary, HasSubstr("\\u001B[2J"));
}

TEST_F(PrepareCommandTest, LeavesNothingWhenItCannotWrite) {
  const Outcome outcome = Run("mkdir parent; ulimit -f 1; " + Prepare("--out parent/set"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("File too large"));
  EXPECT_EQ(Output("ls -A parent"), "");
}

TEST_F(PrepareCommandTest, LeavesNothingAfterASignal) {
  Output("mkdir parent");
  const std::string command =
      "exec textmill prepare - --format text --tokenizer vocab.txt"
      " --out parent/set";
  const struct {
    std::string_view why;
    int signal;
    std::string input;
    bool input_ends;
  } cases[] = {
      {"while it works", SIGINT, " < <(yes win)", false},
      {"while it waits for input", SIGTERM, "", false},
      {"when the signal also ends its input", SIGINT, "", true},
  };
  for (const auto& [why, signal, input, input_ends] : cases) {
    SCOPED_TRACE(why);
    Script script(folder_, command + input);
    if (input.empty()) script.Send("Rovers win the cup\n");
    ASSERT_TRUE(WaitForWork());
    script.Signal(signal);
    if (input_ends) script.CloseInput();
    EXPECT_EQ(script.Wait().status, 128 + signal);
    EXPECT_EQ(Output("ls -A parent"), "");
  }
}

TEST_F(PrepareCommandTest, BatchesGoOnFromAPrintedState) {
  const std::string batches =
      "textmill batches news.csv --text title --tokenizer vocab.txt --shuffle --batch-size 5 "
      "--json";
  const std::string rest = Output(batches + " --count 0 | tail -n +3");
  EXPECT_THAT(rest, HasSubstr("source_rows"));
  EXPECT_EQ(
      Output(batches + " --count 0 --resume \"$(" + batches + " --count 2 --state | tail -1)\""),
      rest);
}

}  // namespace
}  // namespace textmill
