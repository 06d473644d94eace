#include <filesystem>

#include "batch/fixtures.h"
#include "batch/stored_array.h"

namespace textmill {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// prepared_v1 was written from "text,y,id\na b,yes,10\nc,no,11\nd e f,yes,12\n" with Letters() and
// {"label": "y", "keep_int": "id", "keep_text": true}. It must open for as long as version 1 does.
class PreparedFolderTest : public ::testing::Test {
 protected:
  PreparedFolderTest() { Restore(); }

  void Restore() const {
    fs::copy(SourcePath("tests/batch/prepared_v1"), dir_.path(),
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  }

  void Replace(const std::string& file, std::string_view old_text,
               std::string_view new_text) const {
    std::string content = ReadWholeFile(dir_.Path(file));
    dir_.Write(file, content.replace(content.find(old_text), old_text.size(), new_text));
  }

  absl::StatusOr<Loader> Open(std::string_view options = R"({"keep_text": true})") const {
    return Loader::Create(AtPath(dir_.path()), {}, {},
                          Must(OptionsFromJson<LoaderOptions>(options)));
  }

  const TempDir dir_;
};

TEST_F(PreparedFolderTest, OpensVersionOneWithNoTokenizer) {
  const Loader loader = Must(Open());
  const std::vector<Batch> batches = Must(TryEpoch(loader));
  EXPECT_THAT(loader.classes(), ElementsAre("no", "yes"));
  EXPECT_THAT(All(batches, "input_ids"), ElementsAre(2, 4, 5, 3, 0, 2, 6, 3, 0, 0, 2, 7, 8, 9, 3));
  EXPECT_THAT(All(batches, "labels"), ElementsAre(1, 0, 1));
  EXPECT_THAT(All(batches, "id"), ElementsAre(10, 11, 12));
  EXPECT_EQ(batches[0].Texts()[2], "d e f");
}

TEST_F(PreparedFolderTest, AcceptsTheTokenizerAndTheOptionsThatMadeIt) {
  const std::vector<Batch> batches =
      Load(AtPath(dir_.path()), R"({"label": "y", "classes": ["no", "yes"], "max_length": 3})");
  EXPECT_THAT(All(batches, "input_ids"), ElementsAre(2, 4, 3, 2, 6, 3, 2, 7, 3));
  EXPECT_EQ(batches[0].Find("text"), nullptr);
}

TEST_F(PreparedFolderTest, IsShuffledSampledAndSplitAsItsDatasetWouldBe) {
  const Dataset dataset = Csv(NumberedCsv(300));
  Must(RunPrepare(dataset, dir_.path(), R"({"label": "y"})"));
  for (const char* options :
       {R"({"label": "y", "shuffle": true})", R"({"label": "y", "num_samples": 40})",
        R"({"label": "y", "num_samples": 40, "test_size": 0.2, "split": "test"})",
        R"({"label": "y", "num_samples": 40, "test_size": 0.2, "pick": "in_order"})"}) {
    EXPECT_EQ(Dump(Load(AtPath(dir_.path()), options)), Dump(Load(dataset, options))) << options;
  }
}

TEST_F(PreparedFolderTest, RefusesWhatItWasNotMadeWith) {
  const Dataset folder = AtPath(dir_.path());
  const Tokenizer other = Must(Tokenizer::FromBytes("[PAD]\n[UNK]\n[CLS]\n[SEP]\nb\na\n"));
  EXPECT_THAT(ErrorOf(Loader::Create(folder, other, {}, {})), HasSubstr("another tokenizer"));
  EXPECT_THAT(ErrorOf(Loader::Create(folder, {}, Must(Cleaner::Create()), {})),
              HasSubstr("no cleaner"));
  EXPECT_THAT(ErrorOf(Open(R"({"classes": ["yes", "no"]})")), HasSubstr("option \"classes\""));
  EXPECT_THAT(ErrorOf(Open(R"({"add_special_tokens": false})")), HasSubstr("add_special_tokens"));
  EXPECT_THAT(ErrorOf(Open(R"({"split": "test"})")), HasSubstr("not split"));

  Must(RunPrepare(Csv(NumberedCsv(9)), dir_.path(), R"({"test_size": 1, "max_length": 4})"));
  EXPECT_THAT(ErrorOf(Open(R"({"test_size": 2})")), HasSubstr("a split already"));
  EXPECT_THAT(ErrorOf(Open(R"({"max_length": 5})")), HasSubstr("\"max_length\" of 4"));

  Must(RunPrepare(Csv(NumberedCsv(9)), dir_.path(),
                  R"({"max_length": 4, "truncation_side": "left"})"));
  EXPECT_THAT(ErrorOf(Open(R"({"truncation_side": "right"})")), HasSubstr("truncation_side"));
  EXPECT_EQ(ErrorOf(Open(R"({"truncation_side": "left", "label": null})")), "no error");
}

TEST_F(PreparedFolderTest, RefusesANewerVersionAndDoesNotReplaceIt) {
  Replace("manifest.json", R"("format_version":1)", R"("format_version":2)");
  EXPECT_THAT(ErrorOf(Open()), HasSubstr("format version 2"));
  EXPECT_THAT(ErrorOf(RunPrepare(Csv("text\n"), dir_.path())), HasSubstr("format version 2"));
}

TEST_F(PreparedFolderTest, NamesWhatIsDamaged) {
  using namespace std::string_view_literals;
  const struct {
    std::string file;
    std::string_view old_text, new_text, message;
  } cases[] = {
      {"manifest.json", "{", "", "manifest.json: the file is damaged"},
      {"manifest.json", "vocab_size", "size", "/tokenizer/vocab_size is missing or wrong"},
      {"manifest.json", R"({"all":{"rows":3)", R"({"all":{"rows":4)", "it has 4 values, not 5"},
      {"all/labels.npy", "<i8", "<f8", "labels.npy: the file is damaged"},
      {"all/input_ids.npy", "\x09\0\0\0"sv, "", "input_ids.npy: the file is damaged"},
      {"all/input_ids.npy", "\x09\0\0\0"sv, "\x0A\0\0\0"sv, "\"input_ids\" has a wrong value"},
      {"all/row_splits.npy", "\x04\0\0"sv, "\x40\0\0"sv, "\"row_splits\" has a wrong offset"},
      {"all/row_splits.npy", "\x04\0\0"sv, "\x01\0\0"sv, "\"row_splits\" has a wrong value"},
      {"all/labels.npy", "\x01\0\0"sv, "\x02\0\0"sv, "\"labels\" has a wrong value"},
      {"all/text.npy", "d e", "d \xFF", "\"text\" has a wrong value"},
  };
  for (const auto& [file, old_text, new_text, message] : cases) {
    Restore();
    Replace("manifest.json", R"("checksums":)", R"("checksums":null,"unread":)");
    Replace(file, old_text, new_text);
    EXPECT_THAT(ErrorOf(TryEpoch(Open())), HasSubstr(message));
  }
  fs::remove(dir_.Path("all/id.npy"));
  EXPECT_THAT(ErrorOf(Open()), HasSubstr("id.npy: No such file"));
  fs::remove(dir_.Path("manifest.json"));
  EXPECT_THAT(ErrorOf(Open()), HasSubstr("has no manifest.json"));
}

TEST_F(PreparedFolderTest, FindsAChangedValueThatIsInRangeWhenItsBlockIsUsed) {
  Must(RunPrepare(Csv(NumberedCsv(40000)), dir_.path(), R"({"label": "y"})"));
  std::string labels = ReadWholeFile(dir_.Path("all/labels.npy"));
  char& last = labels[labels.size() - sizeof(int64_t)];
  last = last == 0 ? 1 : 0;
  dir_.Write("all/labels.npy", labels);
  EXPECT_EQ(ErrorOf(TryEpoch(Open(R"({"num_samples": 9, "shuffle": false})"))), "no error");
  for (const char* options : {"{}", R"({"shuffle": true})"}) {
    EXPECT_THAT(ErrorOf(TryEpoch(Open(options))),
                HasSubstr("labels.npy: the block at byte 262272 has a wrong checksum"));
  }
}

TEST_F(PreparedFolderTest, GivesAnErrorForAFileThatShrinksWhileOpen) {
  const Loader loader = Must(Open());
  fs::resize_file(dir_.Path("all/input_ids.npy"), 130);
  EXPECT_THAT(ErrorOf(TryEpoch(loader)), HasSubstr("input_ids.npy: the file ends too early"));
}

TEST_F(PreparedFolderTest, KeepsAnyColumnsFileInsideTheFolder) {
  Must(RunPrepare(Csv("text,../w\na,1\n"), dir_.path(), R"({"keep": "../w"})"));
  EXPECT_TRUE(fs::exists(dir_.Path("all/%2E%2E%2Fw.npy")));
  EXPECT_THAT(All<double>(Load(AtPath(dir_.path())), "../w"), ElementsAre(1));
}

TEST(StoredArrayTest, ANarrowArrayWidensWhenAnElementDoesNotFit) {
  const TempDir dir;
  for (const size_t memory_bytes : {0, 150'000, 1 << 20}) {
    for (const int32_t misfit : {65'536, -1}) {
      StoredArray array = StoredArray::Temporary(DType::kInt32, memory_bytes, dir.path());
      array.Narrow();
      std::vector<int32_t> values(140'000);
      for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int32_t>(i % 65'536);
      values[120'000] = misfit;
      for (const int64_t first : {0, 70'000}) {
        Must(array.Write(first, &values[first], 70'000));
        EXPECT_EQ(array.bytes(), array.size() * (first == 0 ? 2 : 4));
        std::vector<int32_t> read(array.size());
        Must(array.Read({0, array.size()}, read.data()));
        EXPECT_TRUE(std::ranges::equal(read, std::span(values).first(first + 70'000)));
      }
    }
  }
}

TEST(StoredArrayTest, MovesToANamelessFileWhenItOutgrowsMemory) {
  const TempDir dir;
  StoredArray array = StoredArray::Temporary(DType::kInt64, 24, dir.path());
  const Numbers values = {1, 2, 3};
  Must(array.Write(0, values.data(), 3));
  Must(array.Write(2, values.data(), 3));
  Numbers read(5);
  Must(array.Read({0, 5}, read.data()));
  EXPECT_THAT(read, ElementsAre(1, 2, 1, 2, 3));
  EXPECT_EQ(array.file().RegularSize(), 40);
  EXPECT_THAT(FilesIn(dir.path()), IsEmpty());
}

}  // namespace
}  // namespace textmill
