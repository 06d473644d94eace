#include <csignal>
#include <filesystem>

#include "cli/sample_folder.h"
#include "core/status.h"
#include "textmill/reader.h"

namespace textmill {
namespace {

using testing::HasSubstr;

class OutputTest : public SampleFolderTest {
 protected:
  OutputTest() {
    folder_.Write("tags.bio", ReadWholeFile(SourcePath("examples/data/entities.bio")));
    Output("mkdir out");
  }

  // Hidden files are work in progress.
  std::string Snapshot() const { return Output("find out/* -type f | sort | xargs cksum"); }
};

// Each command that writes, up to its output's path.
constexpr std::string_view kWriters[] = {
    "textmill prepare news.csv --text body --tokenizer vocab.txt --out ",
    "textmill profile news.csv --save ",
    "textmill profile news.csv --html ",
    "textmill ner vocab tags.bio --out ",
    "textmill train news.csv --text body --model-type char --normalization identity --out ",
#ifdef TEXTMILL_HAS_ARROW
    "textmill prepare news.csv --text body --tokenizer vocab.txt --out set --parquet ",
#endif
};

TEST_F(OutputTest, AFullDiskLeavesEarlierOutputWhole) {
  for (const std::string_view writer : kWriters) {
    SCOPED_TRACE(writer);
    Output(Concat("rm -rf out/*; ", writer, "out/result"));
    const std::string before = Snapshot();
    // The message goes through a pipe, since the limit holds for a log as well.
    const Outcome outcome =
        Run(Concat("(ulimit -f 0; ", writer, "out/result 2>&1; echo $?) | cat"));
    EXPECT_THAT(outcome.out,
                testing::AllOf(testing::StartsWith("textmill: "), testing::EndsWith("\n1\n")));
    EXPECT_EQ(Snapshot(), before);
    EXPECT_EQ(Output("ls -A out"), "result\n");
  }
}

TEST_F(OutputTest, ASignalDuringAnyWriteLeavesEarlierOutputWhole) {
  for (const std::string_view writer : kWriters) {
    Output(Concat("rm -rf out/*; ", writer, "out/result"));
    const std::string before = Snapshot();
    for (const int signal : {SIGINT, SIGKILL}) {
      int syncs = 0;
      for (int status = 128 + signal; status == 128 + signal; ++syncs) {
        status =
            Run(Concat("SIGNAL=", signal, " AT_SYNC=", syncs,
                       " ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=" TEXTMILL_SIGNAL_AT_SYNC
                       " exec ",
                       writer, "out/result"))
                .status;
        EXPECT_THAT(status, testing::AnyOf(0, 128 + signal)) << writer << syncs;
        EXPECT_EQ(Snapshot(), before) << writer << syncs;
      }
      EXPECT_GT(syncs, 1) << writer;
    }
  }
}

TEST_F(OutputTest, LeavesAloneWhatTextmillDidNotMake) {
  Output(
      "cp news.csv out/notes; mkdir out/own; cp news.csv out/own/train.parquet; ln -s out/notes "
      "link");
  const std::string before = Snapshot();
  for (const std::string_view writer : kWriters) {
    for (const char* target : {"out/notes", "out/own", "link", "news.csv"}) {
      EXPECT_EQ(Run(Concat(writer, target)).status, 1) << writer << target;
    }
  }
  EXPECT_EQ(Snapshot(), before);
  Output("cmp news.csv out/notes");
}

TEST_F(OutputTest, NeverReplacesAnInputOfItsOwnKind) {
  Output(
      "textmill profile news.csv --save out/profile --html out/page; touch out/empty.txt;"
      "textmill ner vocab tags.bio --out out/vocabulary");
  std::vector<std::pair<std::string, std::string>> cases = {
      {"textmill profile --merge out/profile out/profile --save ", "profile"},
      {"textmill profile out/page --format text --html ", "page"},
      {"textmill profile - --format text < out/page --html ", "page"},
      {"textmill profile out/empty.txt --save ", "empty.txt"},
      {"textmill ner vocab tags.bio --charlm out/vocabulary --out ", "vocabulary"},
      {"textmill ner vocab 'out/*.txt' --out ", "empty.txt"}};
#ifdef TEXTMILL_HAS_ARROW
  Output("textmill prepare news.csv --text body --tokenizer vocab.txt --parquet out/rows");
  cases.emplace_back(
      "textmill prepare out/rows/all.parquet --text source_rows --tokenizer vocab.txt --parquet ",
      "rows");
#endif
  const std::string before = Snapshot();
  for (const auto& [command, name] : cases) {
    Output(Concat("rm -f soft hard; ln -s out/", name, " soft; ln out/", name,
                  " hard || ln -s soft hard"));
    for (const std::string& target :
         {"out/" + name, "./absent/../out//" + name, Concat("soft"), Concat("hard")}) {
      EXPECT_THAT(Run(command + target).err, HasSubstr("would replace the input"))
          << command << target;
    }
  }
  EXPECT_EQ(Snapshot(), before);
}

TEST_F(OutputTest, EachCommandEndsQuietlyOnAClosedPipeAndLoudlyOnAFullDisk) {
  for (const char* command :
       {"batches news.csv --text body --tokenizer vocab.txt", "profile news.csv",
        "chunk vocab.txt --tokenizer vocab.txt --max-length 20", "diacritics strip vocab.txt",
        "score news.csv --label topic --prediction topic", "ner convert tags.bio",
        "ner vocab tags.bio"}) {
    const Outcome full = Run(Concat("textmill ", command, " > /dev/full"));
    EXPECT_EQ(full.status, 1) << command;
    EXPECT_THAT(full.err, HasSubstr("No space left on device")) << command;
    const Outcome closed = Run(Concat("exec 3> >(:); wait $!; exec textmill ", command, " >&3"));
    EXPECT_EQ(closed.status, 128 + SIGPIPE) << command;
    EXPECT_EQ(closed.err, "") << command;
  }
}

TEST_F(OutputTest, CtrlCEndsTheWaitForANamedPipe) {
  EXPECT_EQ(Run("mkfifo a.csv; timeout -s INT -k 20 1 textmill profile a.csv").status, 124);
}

TEST(InputTest, AFileThatShrinksAtTheEndOfARowIsNotTakenForWhole) {
  const TempDir folder;
  const std::string row = "{\"text\": \"abc\"}\n";
  std::string rows;
  while (rows.size() < 8'000'000) rows += row;
  for (const char* name : {"a.txt", "a.jsonl"}) {
    const std::string path = folder.Write(name, rows);
    Reader reader = Must(Reader::Open(Must(Dataset::FromPaths({path})), {}));
    absl::StatusOr<std::optional<Batch>> batch = reader.Next();
    std::filesystem::resize_file(path, rows.size() - row.size());
    while (batch.ok() && batch->has_value()) batch = reader.Next();
    EXPECT_THAT(ErrorOf(batch), HasSubstr(Concat(name, ": the file shrank")));
  }
}

}  // namespace
}  // namespace textmill
