#include "support/programs.h"

namespace textmill {
namespace {

using testing::HasSubstr;

TEST(ProfileCommandTest, SavedShardsMergeIntoTheReportOfTheWhole) {
  const TempDir folder;
  folder.Write("a.csv", "n,word\n1,x\n2,y\n");
  folder.Write("b.csv", "n\n6\n");
  const Outcome whole = RunScript(folder, "textmill profile '*.csv' --json");
  EXPECT_THAT(whole.out, HasSubstr(R"("mean":3.0)"));
  const Outcome merged =
      RunScript(folder,
                "for f in a b; do textmill profile $f.csv --save $f.profile; done "
                ">/dev/null && textmill profile --merge '*.profile' --json");
  EXPECT_EQ(merged.out, whole.out) << merged.err;
  EXPECT_THAT(RunScript(folder, "textmill profile --merge a.profile --fail-on leakage").err,
              HasSubstr("--merge reads no rows"));
}

TEST(ProfileCommandTest, FailsOnAFindingAfterPrintingTheReport) {
  const TempDir folder;
  folder.Write("train.csv", "text\nRain stops play\nmoon\n");
  folder.Write("test.csv", "text\nrain stops play\n");
  const std::string command = "textmill profile train.csv --against test.csv --fail-on leakage";
  const Outcome failed = RunScript(folder, command);
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.out, HasSubstr("train.csv"));
  EXPECT_THAT(failed.err, HasSubstr("leakage"));
  EXPECT_EQ(RunScript(folder, command + "=1").status, 0);
}

TEST(ProfileCommandTest, APageReplacesOnlyAnEarlierOne) {
  const TempDir folder;
  const std::string data = folder.Write("a.csv", "n\n1\n");
  folder.Write("b.csv", "n\n2\n");
  const Outcome pages =
      RunScript(folder, "textmill profile a.csv --html page && textmill profile b.csv --html page");
  EXPECT_EQ(pages.status, 0) << pages.err;
  EXPECT_THAT(ReadWholeFile(folder.Path("page")), HasSubstr("b.csv"));
  EXPECT_THAT(RunScript(folder, "textmill profile --html *.csv").err, HasSubstr("left alone"));
  EXPECT_EQ(ReadWholeFile(data), "n\n1\n");
}

TEST(ProfileCommandTest, ChecksWhereItWillWriteBeforeItReads) {
  const TempDir folder;
  folder.Write("notes", "mine");
  for (const std::string flag : {"--html", "--save"}) {
    EXPECT_THAT(RunScript(folder, "textmill profile absent.csv " + flag + " notes").err,
                HasSubstr("left alone"));
  }
}

TEST(ProfileCommandTest, PrintsAPageOrMakesItsFolder) {
  const TempDir folder;
  folder.Write("a.csv", "n\n1\n");
  const Outcome page = RunScript(
      folder, "textmill profile a.csv --html new/page && textmill profile a.csv --html -");
  EXPECT_THAT(page.out, HasSubstr("</html>"));
  EXPECT_EQ(page.out, ReadWholeFile(folder.Path("new/page")));
}

TEST(ProfileCommandTest, ReadsAPipe) {
  EXPECT_THAT(
      RunScript(TempDir(), "printf 'n\\n4\\n' | textmill profile - --format csv --json").out,
      HasSubstr(R"("min":4)"));
}

}  // namespace
}  // namespace textmill
