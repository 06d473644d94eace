#include <filesystem>

#include "dataset/reading.h"
#include "dataset/scanner.h"
#include "textmill/arrow.h"
#include "textmill/arrow_c.h"
#include "textmill/prepare.h"

namespace textmill {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// tests/arrow/data/write.py has the table that these hold.
constexpr const char* kSamples[] = {"rows.parquet", "stream.arrow", "file.arrow"};

std::string SamplePath(const std::string& name) { return SourcePath("tests/arrow/data/" + name); }

TEST(ArrowFilesTest, ReadsChosenColumnsAgainAndLeavesOutThePandasIndex) {
  for (const char* name : kSamples) {
    SCOPED_TRACE(name);
    for (const Dataset& dataset : {Must(arrow::FromPaths({SamplePath(name)})),
                                   arrow::FromBytes(ReadWholeFile(SamplePath(name)), name)}) {
      EXPECT_THAT(Must(dataset.ColumnNames()), ElementsAre("id", "meta.lang", "tags", "text"));
      EXPECT_THAT(ReadAll(dataset, Each({"text", "meta.lang"})),
                  ElementsAre("rain|en", "été|fr", "moon|"));
      EXPECT_THAT(ReadAll(dataset, Each({"tags", "id"}, ColumnType::kAnyText)),
                  ElementsAre(R"(["a","b"]|1)", "[]|2", "|3"));
    }
  }
}

TEST(ArrowFilesTest, ScansSeveralFilesAndCountsRowsWithinEach) {
  const Dataset dataset = Must(arrow::FromPaths({SamplePath("*.arrow"), SamplePath("*.parquet")}));
  Scanner scanner = Must(Scanner::Open(dataset));
  Strings places;
  while (const RowRun* run = Must(scanner.Next())) {
    EXPECT_EQ(run->schema->n_children, 4);
    EXPECT_EQ(run->array->length, run->rows);
    places.push_back(std::filesystem::path(run->Place(0)).filename());
  }
  EXPECT_THAT(places,
              ElementsAre("file.arrow, row 0", "file.arrow, row 2", "stream.arrow, row 0",
                          "stream.arrow, row 2", "rows.parquet, row 0", "rows.parquet, row 2"));
  EXPECT_EQ(scanner.progress().bytes, scanner.progress().total_bytes);
}

TEST(ArrowFilesTest, NamesAFileThatIsCutAnywhereOrJoinedToAnother) {
  for (const std::string name : kSamples) {
    const std::string whole = ReadWholeFile(SamplePath(name));
    for (size_t size = 0; size < whole.size(); size += 4) {
      ASSERT_THAT(ReadAll(arrow::FromBytes(whole.substr(0, size), name), {{}}).back(),
                  StartsWith("error: " + name + ": truncated, damaged"))
          << size;
    }
  }
  const std::string stream = ReadWholeFile(SamplePath("stream.arrow"));
  EXPECT_THAT(ReadAll(arrow::FromBytes(stream + stream, "a.arrow"), {{}}).back(),
              HasSubstr("more after"));
}

TEST(ArrowFilesTest, SurvivesADamagedByteAnywhere) {
  for (const std::string name : kSamples) {
    const std::string whole = ReadWholeFile(SamplePath(name));
    for (size_t at = 0; at < whole.size(); at += 3) {
      std::string damaged = whole;
      damaged[at] ^= 0x44;
      const Requests requests = Each({"text", "tags", "meta.lang"}, ColumnType::kAnyText);
      for (const std::string& row : ReadAll(arrow::FromBytes(damaged, name), requests)) {
        if (row.starts_with("error: ")) {
          ASSERT_THAT(row, StartsWith("error: " + name)) << at;
        }
      }
    }
  }
}

TEST(ArrowFilesTest, TheCoreLibraryNamesTheTarget) {
  EXPECT_THAT(ReadAll(Must(Dataset::FromPaths({SamplePath("rows.parquet")})), {{}}),
              ElementsAre(HasSubstr("rows.parquet: Parquet files are opened through "
                                    "textmill::arrow")));
}

class WriteParquetTest : public testing::Test {
 protected:
  WriteParquetTest() {
    PrepareOptions options;
    options.rows.labels.label = "label";
    Must(Prepare(Dataset::FromBytes("text,label\nRain stops play,b\nmoon,a\n", "a.csv"),
                 Must(Tokenizer::Load(SourcePath("examples/data/vocab.txt"))), {}, prepared_,
                 options));
  }

  const TempDir folder_;
  const std::string prepared_ = folder_.Path("prepared");
  const std::string out_ = folder_.Path("out");
};

TEST_F(WriteParquetTest, WritesTheRowsAndReplacesItsOwnResult) {
  Must(arrow::WriteParquet(prepared_, out_));
  ASSERT_EQ(textmill_arrow_write_parquet(textmill_cstr(prepared_.c_str()),
                                         textmill_cstr(out_.c_str()), nullptr, nullptr),
            TEXTMILL_OK);
  // The ids are those of Hugging Face tokenizers.
  EXPECT_THAT(ReadAll(Must(arrow::FromPaths({out_ + "/*"})),
                      Each({"input_ids", "labels", "source_rows"}, ColumnType::kAnyText)),
              ElementsAre("[2,194,225,83,187,3]|1|0", "[2,176,3]|0|1"));
}

TEST_F(WriteParquetTest, WritesTheTextsThatWereKept) {
  PrepareOptions options;
  options.rows.keep_text = true;
  Must(Prepare(Dataset::FromBytes("moon\n\nété", "a.txt"),
               Must(Tokenizer::Load(SourcePath("examples/data/vocab.txt"))), {}, prepared_,
               options));
  Must(arrow::WriteParquet(prepared_, out_));
  EXPECT_THAT(ReadAll(Must(arrow::FromPaths({out_ + "/*"})), {{}}), ElementsAre("moon", "", "été"));
}

TEST_F(WriteParquetTest, KeepsOutOfThePreparedFolder) {
  EXPECT_THAT(ErrorOf(arrow::WriteParquet(prepared_, prepared_ + "/rows")), HasSubstr("apart"));
  EXPECT_EQ(ErrorOf(arrow::WriteParquet(prepared_, prepared_ + "2")), "no error");
}

TEST_F(WriteParquetTest, LeavesAUsersParquetAlone) {
  const std::string own = folder_.Write("out/train.parquet", "mine");
  EXPECT_TRUE(absl::IsAlreadyExists(arrow::WriteParquet(prepared_, out_)));
  EXPECT_EQ(ReadWholeFile(own), "mine");
}

TEST_F(WriteParquetTest, LeavesNothingIfItIsStopped) {
  EXPECT_TRUE(absl::IsCancelled(arrow::WriteParquet(prepared_, out_, [](auto&) { return false; })));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 1);
}

}  // namespace
}  // namespace textmill
