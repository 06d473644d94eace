#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "batch/fixtures.h"
#include "core/status.h"

namespace textmill {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(PrepareTest, SumsUpWhatItWrote) {
  const TempDir dir;
  const Dataset dataset = Csv("text,y\na b c,x\n?,z\nb,\nd \xFF,x\n");
  for (const std::string_view shuffle : {"false", "true"}) {
    const PrepareSummary summary = Must(RunPrepare(
        dataset, dir.Path("out"),
        Concat(R"({"label": "y", "max_length": 4, "bad_rows": "skip", "invalid_utf8": "replace",)",
               R"("shuffle": )", shuffle, '}')));
    EXPECT_EQ(summary.ToJson(),
              R"({"rows":3,"tokens":10,"unknown_tokens":1,"unknown_share":0.1,"rows_cut":1,)"
              R"("classes":["x","z"],"rows_by_class":{"x":2,"z":1},)"
              R"("splits":{"all":{"rows":3,"tokens":10,"rows_by_class":{"x":2,"z":1}}},)"
              R"("small_classes":[],"rows_skipped":1,"rows_flagged":0,"rows_repaired":1,)"
              R"("rows_emptied":0,"first_bad_rows":["rows.csv:4: the label is empty"]})");
  }
}

TEST(PrepareTest, ReportsClassesTooSmallToSplit) {
  const TempDir dir;
  const PrepareSummary summary = Must(RunPrepare(Csv("text,y\na,x\nb,x\nc,rare\n"), dir.Path("out"),
                                                 R"({"label": "y", "test_size": 0.5})"));
  EXPECT_THAT(summary.small_classes, ElementsAre("rare"));
  EXPECT_THAT(summary.splits[0].rows_by_class, ElementsAre(1, 1));
  EXPECT_THAT(summary.splits[1].rows_by_class, ElementsAre(0, 1));
}

TEST(PrepareTest, TakesTheLastRowsAsTestWithoutShuffle) {
  const TempDir dir;
  Must(RunPrepare(Csv(NumberedCsv(5)), dir.path(), R"({"test_size": 2, "shuffle": false})"));
  EXPECT_THAT(All(Load(AtPath(dir.path())), "source_rows"), ElementsAre(0, 1, 2));
  EXPECT_THAT(All(Load(AtPath(dir.path()), R"({"split": "test"})"), "source_rows"),
              ElementsAre(3, 4));
}

TEST(PrepareTest, CountsOnlyTheSampledRowsOfAPipe) {
  const TempDir dir;
  constexpr char kOptions[] = R"({"format": "csv", "num_samples": 3, "max_length": 9})";
  EXPECT_EQ(Must(RunPrepare(Piped(NumberedCsv(10)).dataset(), dir.Path("pipe"), kOptions)).rows_cut,
            1);
  Must(RunPrepare(Csv(NumberedCsv(10)), dir.Path("file"), kOptions));
  EXPECT_EQ(FilesIn(dir.Path("pipe")), FilesIn(dir.Path("file")));
}

// The loader gathers rows one by one from memory, so it is a reference for the sorting on disk.
TEST(PrepareTest, StoresWhatALoaderServesWithAnyNumberOfThreads) {
  const Dataset dataset = Csv(NumberedCsv(50000));
  const std::pair<std::string_view, Strings> cases[] = {
      {R"("shuffle": false)", {"all"}},
      {R"("shuffle": true)", {"all"}},
      {R"("test_size": 0.3)", {"train", "test"}},
      {R"("test_size": 9, "num_samples": 30000, "shuffle": false, "pick": "random")", {"test"}},
  };
  for (const auto& [selection, splits] : cases) {
    SCOPED_TRACE(selection);
    const TempDir dir;
    const std::string options =
        Concat(R"({"label": "y", "keep": "id", "keep_text": true, "max_length": 20, )", selection);
    Must(RunPrepare(dataset, dir.Path("one"), options + "}"));
    Must(RunPrepare(dataset, dir.Path("three"), options + R"(, "threads": 3})"));
    EXPECT_TRUE(FilesIn(dir.Path("one")) == FilesIn(dir.Path("three")));
    for (const std::string& split : splits) {
      const std::string serve = Concat(R"("batch_size": 777, "split": ")", split, "\"}");
      EXPECT_TRUE(Dump(Load(AtPath(dir.Path("one")), R"({"keep_text": true, )" + serve)) ==
                  Dump(Load(dataset, Concat(options, ", ", serve))));
    }
  }
}

TEST(PrepareTest, WritesADatasetWithNoRows) {
  const TempDir dir;
  for (const char* options : {R"({"label": "y"})", R"({"label": "y", "test_size": 0.5})"}) {
    EXPECT_EQ(Must(RunPrepare(Csv("text,y\n"), dir.Path("a/b/"), options)).rows, 0);
    EXPECT_THAT(Load(AtPath(dir.Path("a/b"))), IsEmpty());
  }
}

class EarlierOutputTest : public ::testing::Test {
 protected:
  EarlierOutputTest() {
    Must(RunPrepare(Csv(NumberedCsv(3)), out_, R"({"test_size": 1})"));
    before_ = FilesIn(dir_.path());
  }

  const TempDir dir_;
  const std::string out_ = dir_.Path("out");
  std::map<std::string, std::string> before_;
};

TEST_F(EarlierOutputTest, IsReplacedWholeAndStaysPrivate) {
  fs::permissions(out_, fs::perms::owner_all);
  Must(RunPrepare(Csv(NumberedCsv(2)), out_));
  using ::testing::Key;
  EXPECT_THAT(FilesIn(dir_.path()),
              ElementsAre(Key("out"), Key("out/all"), Key("out/all/input_ids.npy"),
                          Key("out/all/row_splits.npy"), Key("out/all/source_rows.npy"),
                          Key("out/manifest.json")));
  EXPECT_EQ(fs::status(out_).permissions(), fs::perms::owner_all);
}

TEST_F(EarlierOutputTest, SurvivesABadRow) {
  EXPECT_THAT(ErrorOf(RunPrepare(Csv(NumberedCsv(50000) + "\"open"), out_, R"({"threads": 2})")),
              HasSubstr("rows.csv:50002"));
  EXPECT_EQ(FilesIn(dir_.path()), before_);
}

TEST_F(EarlierOutputTest, SurvivesAnInterruptAtAnyPoint) {
  for (int allowed = 0;; ++allowed) {
    int calls = 0;
    const absl::Status status =
        RunPrepare(Csv(NumberedCsv(900)), out_, R"({"test_size": 0.5})", [&](const Progress&) {
          return calls++ < allowed;
        }).status();
    if (status.ok()) {
      EXPECT_GT(allowed, 4);
      break;
    }
    ASSERT_TRUE(absl::IsCancelled(status)) << status;
    ASSERT_EQ(FilesIn(dir_.path()), before_);
  }
}

TEST_F(EarlierOutputTest, SurvivesAWriteThatFails) {
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{10000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string error = ErrorOf(RunPrepare(Csv(NumberedCsv(900)), out_));
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(error, HasSubstr("input_ids.npy: File too large"));
  EXPECT_EQ(FilesIn(dir_.path()), before_);
}

TEST_F(EarlierOutputTest, SurvivesAKillWhoseRemainsTheNextRunClears) {
  const auto earlier = FilesIn(out_);
  const Monitor die = [](const Progress& now) { return now.rows == 0 || raise(SIGKILL) == 0; };
  const pid_t child = fork();
  if (child == 0) _exit(RunPrepare(Csv(NumberedCsv(9)), out_, "", die).ok() ? 0 : 1);
  int how = 0;
  waitpid(child, &how, 0);
  ASSERT_TRUE(WIFSIGNALED(how));
  EXPECT_EQ(FilesIn(out_), earlier);
  Must(RunPrepare(Csv(NumberedCsv(3)), out_, R"({"test_size": 1})"));
  EXPECT_EQ(FilesIn(dir_.path()), before_);
}

TEST_F(EarlierOutputTest, ComesBackIfItWasMovedAsideAndNotReplaced) {
  fs::create_directories(dir_.Path(".out.textmill-partial/new"));
  fs::rename(out_, dir_.Path(".out.textmill-partial/old"));
  EXPECT_THAT(ErrorOf(RunPrepare(Csv("text\n\xFF\n"), out_)), HasSubstr("rows.csv:2"));
  EXPECT_EQ(FilesIn(dir_.path()), before_);
}

TEST_F(EarlierOutputTest, IsWrittenByOneRunAtATime) {
  Must(RunPrepare(Csv(NumberedCsv(3)), out_, "", [&](const Progress&) {
    EXPECT_THAT(ErrorOf(RunPrepare(Csv(NumberedCsv(3)), out_)), HasSubstr("another run"));
    return true;
  }));
}

TEST_F(EarlierOutputTest, IsLeftAloneWithAnInputOrAStrangersFileInIt) {
  EXPECT_THAT(ErrorOf(RunPrepare(AtPath(out_ + "/manifest.json"), out_)),
              HasSubstr("which is an input"));
  dir_.Write("out/train/notes.txt", "mine");
  EXPECT_THAT(ErrorOf(RunPrepare(Csv("text\n"), out_)),
              HasSubstr("\"train/notes.txt\", which textmill did not make"));
}

TEST(PrepareTest, LeavesAloneWhatItDidNotMake) {
  const TempDir dir;
  const std::string input = dir.Write("data/rows.csv", "text\na\n");
  dir.Write("app/manifest.json", R"({"format_version": 1})");
  const auto before = FilesIn(dir.path());
  for (const std::string& out : {input, dir.Path("data"), dir.Path("app")}) {
    EXPECT_TRUE(absl::IsAlreadyExists(RunPrepare(AtPath(input), out).status())) << out;
  }
  EXPECT_EQ(FilesIn(dir.path()), before);
}

TEST(PrepareTest, LeavesAloneAFolderThatAppearsMeanwhile) {
  const TempDir dir;
  const auto intrude = [&](const Progress&) { return !dir.Write("out/notes.txt", "mine").empty(); };
  EXPECT_TRUE(
      absl::IsAlreadyExists(RunPrepare(Csv("text\na\n"), dir.Path("out"), "", intrude).status()));
  EXPECT_EQ(FilesIn(dir.path()).size(), 2U);
}

}  // namespace
}  // namespace textmill
